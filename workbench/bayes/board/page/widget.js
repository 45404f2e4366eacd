// The notebook widget: the board, with its findings shared with Python.

function render({ model, el }) {
  let [question, sending] = [null, false];
  const board = mountBoard(el.appendChild(make("div")), model.get("_board_data"), (changed) => {
    [question, sending] = [changed, true];
    model.set("findings", [...question.findings]);
    model.set("interventions", [...question.forced]);
    model.save_changes();
    sending = false;
  });

  function follow() {
    if (sending) return;
    const given = { findings: new Map(model.get("findings")), forced: new Map(model.get("interventions")) };
    board.show((question = { ...(question ?? board.blank()), ...given }));
  }
  model.on("change:findings", follow);
  model.on("change:interventions", follow);
  el.dataset.lmSuppressShortcuts = true; // Or JupyterLab would take some keys for its commands.
  el.firstChild.style.padding = "8px";
  follow();
}

export default { render };
