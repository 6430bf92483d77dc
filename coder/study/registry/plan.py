"""Everything that decides the result, gathered so that it can be frozen."""

from typing import Any

from coder.errors import UserError
from coder.files import sha256
from coder.record import Record
from coder.study.claims.key_result import key_effect, original_evidence
from coder.study.claims.specified import Specified, Term, at, original_estimates, require_groups, specify_all
from coder.study.schema import statements
from coder.study.schema.statements import Coding, Statement
from coder.study.schema.study_file import REQUIRED_ANSWERS, Answers, Reporting, StudyFile
from coder.study.storage.folder import PAPER, StudyFolder
from coder.study.storage.yamlfile import Document, FieldError


class Quotation(Record):
    id: str
    page: int
    text: str


class Expectation(Quotation):
    tests: list[Quotation]


class CoderAgreement(Record):
    coder: str
    sentences: int
    kappa: float | None = None
    disagreements: int
    unsettled: int


class Plan(Record):
    study: StudyFile
    """With every default written out, and without the parts that come after registering."""
    expectations: list[Expectation]
    agreement: list[CoderAgreement]
    terms: dict[str, list[Term]]
    paper_sha256: str

    def specified(self) -> dict[str, Specified]:
        return specify_all(self.study, self.terms)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True)


def _quotation(name: str, statement: Statement) -> dict[str, Any]:
    return {"id": name, "page": statement.page, "text": statement.text}


def _expectations(document: Document[Coding]) -> list[Expectation]:
    coded, expectations = document.value.root, []
    for name, statement in coded.items():
        if statement.kind != "expectation" or not statement.accepted:
            continue
        if unknown := [test for test in statement.tested_by if test not in coded or coded[test].kind != "test"]:
            raise document.locate(FieldError((name, "tested_by"), f"'{unknown[0]}' is not a test report in this file"))
        # Linking a report confirms it, unless it was rejected.
        linked = [test for test in statement.tested_by if coded[test].accepted or not coded[test].decision]
        tests = [Quotation(**_quotation(test, coded[test])) for test in linked]
        expectations.append(Expectation(**_quotation(name, statement), tests=tests))
    return expectations


def _agreements(folder: StudyFolder, main: str) -> list[CoderAgreement]:
    ours = folder.coding(main).value.root.values()
    found = {
        coder: statements.agreement(ours, folder.coding(coder).value.root.values())
        for coder in folder.coders()
        if coder != main
    }
    return [
        CoderAgreement(
            coder=coder,
            sentences=agreed.sentences,
            kappa=agreed.kappa,
            disagreements=len(agreed.disagreements),
            unsettled=len(agreed.unsettled),
        )
        for coder, agreed in found.items()
        if agreed.sentences
    ]


def _check_references(study: StudyFile, expectations: list[Expectation]) -> None:
    accepted = [expectation.id for expectation in expectations]
    for index, choice in enumerate(study.hypotheses):
        if unknown := [name for name in choice.statements if name not in accepted]:
            raise FieldError(
                ("hypotheses", index, "statements"),
                f"'{unknown[0]}' is not an accepted expectation in coding/{study.coder}.yaml. "
                f"Accept it there, or choose from: {', '.join(accepted) or 'none yet'}",
            )
    with at("planning", "means"):
        require_groups(list(study.planning.means), study.design)
    with at("data"):
        study.data.check(study.design)
    key_effect(study)
    original_evidence(study)
    if any(choice.with_original for choice in study.hypotheses):
        with at("original", "descriptives"):
            original_estimates(study)


def current_plan(folder: StudyFolder) -> Plan:
    """The plan as the files now stand. It may have gaps, but no faults."""
    document = folder.read()
    study = document.value
    expectations = _expectations(folder.coding(study.coder))
    try:
        specified = specify_all(study)
        _check_references(study, expectations)
    except FieldError as error:
        raise document.locate(error) from None
    paper = folder.file(PAPER)
    return Plan(
        study=study.model_copy(update={"data": study.data.model_copy(update={"files": []}), "report": Reporting()}),
        expectations=expectations,
        agreement=_agreements(folder, study.coder),
        terms={name: list(one.terms) for name, one in specified.items() if one.terms},
        paper_sha256=sha256(paper) if paper.is_file() else "",
    )


def question(answer: str) -> str:
    return Answers.model_fields[answer].description or answer


def gaps(study: StudyFile) -> dict[str, str]:
    """What stops registration, by its place in `study.yaml`."""
    needed: dict[str, tuple[object, str]] = {
        "title": (study.title, "Give your replication a title."),
        "authors": (study.authors, "Name its authors."),
        "design > outcome": (study.design.outcome, "Say what is measured."),
        "design > factors": (study.design.factors, "Name the groups."),
        "hypotheses": (study.hypotheses, "Add a hypothesis."),
        **{
            f"hypotheses > {choice.name} > support": (choice.support, f"Choose the desired support for {choice.name}.")
            for choice in study.hypotheses
        },
        "sampling > first_batch": (study.sampling.first_batch, "Give the number of participants per group."),
        "sampling > maximum": (
            study.sampling.maximum or not study.sampling.batch_size,
            "Give the most participants per group, since you sample in batches.",
        ),
        **{f"answers > {name}": (getattr(study.answers, name), question(name)) for name in REQUIRED_ANSWERS},
    }
    return {place: remedy for place, (given, remedy) in needed.items() if not given}


def require_complete(document: Document[StudyFile]) -> None:
    if missing := gaps(document.value):
        listed = "".join(f"\n  {place}: {remedy}" for place, remedy in missing.items())
        raise UserError(f"{document.path} is not ready to register (--draft renders it as it is):{listed}")
