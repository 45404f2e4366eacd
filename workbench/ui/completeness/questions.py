"""Attribute exploration: one question at a time, and the answers so far."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

import workbench as wb
from workbench.completeness.contexts.assertions import names
from workbench.completeness.exploring.classes import attribute_key, first_choice
from workbench.completeness.exploring.exploration import Exploration, Question
from workbench.core.errors import joined
from workbench.core.progress import Progress
from workbench.fca.context import as_context
from workbench.fca.formats import to_cxt
from workbench.ontology.hierarchy import class_hierarchy
from workbench.project.exploration import Answers, explored
from workbench.project.storage.fingerprints import fingerprint
from workbench.ui import session, widgets
from workbench.ui.completeness.inputs import View
from workbench.ui.completeness.structure import rules_csv
from workbench.ui.controls import fields
from workbench.ui.controls.starting import Start, drop_outdated
from workbench.ui.review.listing import Action, Column, listing
from workbench.ui.review.step import apply_step, decide
from workbench.ui.text import md

_NAMED, _OFFERED = 4, 2_000
_IN_HAND, _FORM = "exploration in hand", "exception:"
_COLUMNS = {
    "statement": Column("What you said"),
    "answer": Column("Answer"),
    "standing": Column("In the ontology"),
}


def questions_panel(view: View) -> None:
    answers = Answers(session.project(), view.subject)
    subject = explored(session.project(), view.subject)
    asking = st.container()
    widgets.folded("What to ask about", _choices, answers, subject, icon=":material/checklist:")
    with asking, widgets.problems_shown():
        exploration = _exploration(answers, subject)
        with widgets.progress_bar() as progress:
            question = exploration.next_question(progress)
        st.caption(
            md(f"About {joined(exploration.subject.titles[: len(exploration.subject.chosen)])}.")
        )
        # Each question has buttons of its own, so a late click cannot answer the next.
        key = _FORM + fingerprint([question and question.text, exploration.answers])
        if drop_outdated(_FORM, key):
            st.toast("The question had changed, so that press was not recorded.")
        if question:
            _ask(question, exploration, answers, key)
        else:
            st.success(md(exploration.summary), icon=":material/check_circle:")
        _downloads(exploration, isinstance(subject, wb.Ontology))
    _so_far(answers)


def _exploration(answers: Answers, subject: wb.Ontology | wb.Context) -> Exploration:
    """The one in hand goes on from where its search stood."""
    inputs = fingerprint([subject, answers.choices])
    made_from, exploration = st.session_state.get(_IN_HAND, ("", None))
    if made_from != inputs:
        exploration = Exploration(subject, **answers.choices, answers=answers.given)
    st.session_state[_IN_HAND] = inputs, (exploration := exploration.resume(answers.given))
    return exploration


def _ask(question: Question, exploration: Exploration, answers: Answers, key: str) -> None:
    def record(later: Exploration) -> None:
        if answers.given != exploration.answers:  # Another press, or another tab, came first.
            session.notify("The question had changed, so that press was not recorded.")
            return
        for remark in answers.record(later):
            session.notify(remark)
        if later.doubt:
            session.notify(f"The answer could not be checked in full. {later.doubt}")
        st.session_state[_IN_HAND] = st.session_state[_IN_HAND][0], later
        fields.forget(_FORM)

    objecting, object_to, _ = fields.draft(key, False)
    with st.container(border=True):
        st.subheader(md(question.text), anchor=False)
        st.markdown(md(_evidence(question)))
        with st.container(horizontal=True):
            yes = Start("Yes, always" if question.conclusion else "Yes, there is none", key)
            widgets.action("No, there is an exception", partial(object_to, True), f"{key}:no")
            unknown = Start("I don't know", key, type="secondary")
        no = _exception(question, exploration, key) if objecting else None
        unknown.run(lambda _: exploration.skip(), record)
        if no:
            no.run(partial(_refuted, exploration, key), record)
        yes.run(exploration.confirm, record)


def _evidence(question: Question) -> str:
    def some(listed: tuple[str, ...]) -> str:
        more = len(listed) - _NAMED
        return joined([*listed[:_NAMED], f"{more:,} more"] if more > 1 else listed)

    if question.conclusion is None:
        return "No such case is known."
    said = [f"It is so for {some(question.agreeing)}."] if question.agreeing else []
    if question.undecided:
        said.append(f"It is not known for {some(question.undecided)}: a yes settles that too.")
    return " ".join(said) or "No case is known either way."


def _refuted(exploration: Exploration, key: str, progress: Progress) -> Exploration:
    known, typed = (fields.drafted(f"{key}:{field}") for field in ("known", "name"))
    if known and typed and known != typed:
        raise wb.WorkbenchError("Choose a known case or name another, but not both.")
    has, lacks = (fields.drafted(f"{key}:{field}", []) for field in ("has", "lacks"))
    only = fields.drafted(f"{key}:only", False)
    return exploration.refute(known or typed or "", has, lacks, only=only, progress=progress)


def _exception(question: Question, exploration: Exploration, key: str) -> Start:
    """Draws the form for an exception, and gives its button."""
    subject = exploration.subject
    titles = {
        attribute: title
        for attribute, title in zip(subject.chosen, subject.titles, strict=False)
        if title not in (*question.premise, question.conclusion) and attribute != subject.about
    }
    left, right = st.columns(2)
    with left:
        if known := question.undecided[:_OFFERED]:
            cases: dict[str | None, str] = {None: "None of these"}
            cases.update(zip(known, known, strict=True))
            fields.choice("A known case", cases, *fields.draft(f"{key}:known", None))
        title = "Or name another" if known else "Name the exception"
        fields.text(title, *fields.draft(f"{key}:name", ""))
    with right:
        fields.choices("Also true of it", titles, *fields.draft(f"{key}:has", []))
        fields.choices("Not true of it", titles, *fields.draft(f"{key}:lacks", []))
        fields.checkbox(
            "Nothing else is true of it, beyond what is known", *fields.draft(f"{key}:only", False)
        )
    st.caption("The more you say of it, the fewer questions are left.")
    with st.container(horizontal=True):
        return Start("Record the exception", key)


def _choices(answers: Answers, subject: wb.Ontology | wb.Context) -> None:
    chosen, topic = answers.choices, answers.topic
    about, attributes = chosen["about"], chosen["attributes"]

    def choose(**changes: object) -> None:
        session.update(topic, changes, "Change what to ask about")

    if isinstance(subject, wb.Ontology):
        classes = class_hierarchy(subject)
        if attributes is None:
            about, attributes = first_choice(subject, about)
        with suppress(wb.WorkbenchError):  # The question's place says what is amiss.
            attributes = [attribute_key(subject, name) for name in attributes]
            about = about and attribute_key(subject, about)
        titles = dict(
            sorted(zip(classes.iris, names(subject, classes.ids), strict=True), key=_by_title)
        )

        def confine(kind: str | None) -> None:
            below = first_choice(subject, kind)[1] if kind else []
            choose(about=kind, attributes=below or attributes)

        def take(picked: list[str]) -> None:
            choose(about=about, attributes=[attribute_key(subject, name) for name in picked])

        kinds: dict[str | None, str] = {None: "Thing"}
        kinds.update(titles.items())
        fields.choice("Ask about every", kinds, about, confine, f"{topic}:about")
        fields.choices(
            "Whether it is",
            titles | {key: key for key in attributes if key not in titles},
            attributes,
            take,
            f"{topic}:attributes",
            accept_new_options=True,
            help="Classes, or expressions that you type, such as: eats value Meat",
        )
    else:
        offered = list(map(str, subject.attributes))
        fields.choices(
            "Attributes",
            offered,
            attributes or [],
            lambda picked: choose(attributes=picked or None),
            f"{topic}:attributes",
            placeholder="All",
        )
    fields.toggle(
        "What is not recorded is not so",
        isinstance(subject, wb.Context) if chosen["closed"] is None else chosen["closed"],
        lambda closed: choose(closed=closed),
        f"{topic}:closed",
        help="Then each empty cell counts as an exception. Far less is asked, but a missing fact "
        "hides a true rule.",
    )


def _by_title(pair: tuple[str, str]) -> str:
    return pair[1].casefold()


def _downloads(exploration: Exploration, from_ontology: bool) -> None:
    if not exploration.answers:
        return
    with st.container(horizontal=True):
        widgets.download("The rules, as CSV", lambda: rules_csv(exploration.basis), "rules", ".csv")
        widgets.download_table("The answers, as CSV", exploration.table, "answers")
        if not from_ontology:
            label = "The table with the answers, as .cxt"
            widgets.download(
                label, lambda: to_cxt(as_context(exploration.apply())), "explored", ".cxt"
            )


def _so_far(answers: Answers) -> None:
    if (rows := answers.progress()).empty:
        return

    def take_back(_: Action, keys: list[str]) -> None:
        now: pd.DataFrame = answers.rows("accepted")
        decide(answers, now[now["stored"].isin(keys)], None)

    st.markdown("**Your answers**, newest first")
    listing(
        f"review:{answers.topic}",
        rows[::-1],
        keys=answers.keys,
        columns=_COLUMNS,
        question=lambda row: row["question"],
        actions=[Action("Take back", partial(answers.decide, verdict=None))],
        on_action=take_back,
    )
    apply_step(answers)
