// The notebook widget: the board, with its findings shared with Python.

function render({ model, el }) {
  let sending = false;
  const board = mountBoard(el.appendChild(make("div")), model.get("_board_data"), { heard });
  let question = board.blank();

  function heard(edit) {
    board.show((question = edited(question, edit)));
    sending = true;
    model.set("findings", [...question.findings]);
    model.set("interventions", [...question.forced]);
    model.save_changes();
    sending = false;
  }

  function follow() {
    if (sending) return;
    board.show((question = edited(question, { kind: "load", findings: model.get("findings"), forced: model.get("interventions") })));
  }
  model.on("change:findings", follow);
  model.on("change:interventions", follow);
  el.dataset.lmSuppressShortcuts = true; // Or JupyterLab would take some keys for its commands.
  el.firstChild.style.padding = "8px";
  follow();
}

export default { render };
