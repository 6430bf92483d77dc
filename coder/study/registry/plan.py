"""Everything that decides the result, gathered so that it can be frozen."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from coder.bayes.user_error import written_place
from coder.errors import Offer, Place, UserError, at
from coder.files import sha256
from coder.record import Record
from coder.study.claims.key_result import key_test_doubt, original_evidence
from coder.study.claims.modelled import ModelledClaim, modelled
from coder.study.claims.specified import Term, key_effect
from coder.study.coders import agreement_of
from coder.study.schema.shorthand import as_written
from coder.study.schema.statements import Coding, Statement
from coder.study.schema.study_file import REQUIRED_ANSWERS, Answers, Reporting, StudyFile
from coder.study.storage.folder import PAPER, StudyFolder
from coder.study.storage.yamlfile import Document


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
    file_hashes: dict[str, str] = Field(default_factory=dict)
    """Of the files that a model names, such as an analysis script."""

    def claims(self) -> list[ModelledClaim]:
        return modelled(self.study, self.terms)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True)


def _quotation(name: str, statement: Statement) -> dict[str, Any]:
    return {"id": name, "page": statement.page, "text": statement.text}


def _expectations(document: Document[Coding], study: str) -> list[Expectation]:
    coded, expectations = document.value.root, []
    for name, statement in coded.items():
        if statement.kind != "expectation" or not statement.accepted or not statement.belongs_to(study):
            continue
        if unknown := [test for test in statement.tested_by if test not in coded or coded[test].kind != "test"]:
            raise document.locate(
                UserError(f"'{unknown[0]}' is not a test report in this file.", place=(name, "tested_by"))
            )
        # Linking a report confirms it, unless it was rejected.
        linked = [test for test in statement.tested_by if coded[test].accepted or not coded[test].decision]
        tests = [Quotation(**_quotation(test, coded[test])) for test in linked if coded[test].belongs_to(study)]
        expectations.append(Expectation(**_quotation(name, statement), tests=tests))
    return expectations


def _agreements(folder: StudyFolder, main: str, study: str) -> list[CoderAgreement]:
    found = {coder: agreement_of(folder, main, coder, study) for coder in folder.coders() if coder != main}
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


def _check_claim(one: ModelledClaim, expectations: list[Expectation]) -> None:
    accepted, model = [expectation.id for expectation in expectations], one.model
    with at("claims", one.index):
        for index, choice in enumerate(one.claim.hypotheses):
            if unknown := [name for name in choice.statements if name not in accepted]:
                place, known = ("hypotheses", index, "statements"), [n for n in choice.statements if n in accepted]
                raise UserError(
                    f"'{unknown[0]}' is not an expectation that the coder {one.study.coder} has accepted for the "
                    "study that you replicate.",
                    remedy=f"Accept it, or choose from: {', '.join(accepted) or 'none yet'}.",
                    place=place,
                    offers=[Offer(f"{choice.name} does not come from it", ("claims", one.index, *place), known)],
                )
        key_effect(model)
        original_evidence(model)
        for choice in one.claim.hypotheses:
            if choice.with_original:
                model.original.estimates(one.names_with(choice.name))
    with one.in_data():
        model.brief.data.check(model.brief.design, model.needs)


def current_plan(folder: StudyFolder) -> Plan:
    """The plan as the files now stand. It may have gaps, but no faults."""
    document = folder.read()
    study = document.value
    expectations = _expectations(folder.coding(study.coder), study.original.coded_study)
    with document.locating():
        claims = modelled(study)
        for claim in claims:
            _check_claim(claim, expectations)
    paper = folder.file(PAPER)
    return Plan(
        study=study.model_copy(update={"data": study.data.before_data(), "report": Reporting()}),
        expectations=expectations,
        agreement=_agreements(folder, study.coder, study.original.coded_study),
        terms={name: list(one.terms) for claim in claims for name, one in claim.hypotheses.items() if one.terms},
        paper_sha256=sha256(paper) if paper.is_file() else "",
        file_hashes={name: sha256(folder.file(name)) for name in _model_files(claims) if folder.file(name).is_file()},
    )


def _model_files(claims: list[ModelledClaim]) -> list[str]:
    return [name for claim in claims for name in claim.model.files]


def question(answer: str) -> str:
    return Answers.model_fields[answer].description or answer


def _claim_gaps(one: ModelledClaim, plan: Plan) -> Iterator[UserError]:
    claim, place = one.claim, ("claims", one.index)
    if not claim.design.outcome:
        yield UserError("Say what is measured.", place=(*place, "design", "outcome"))
    if lacking := one.model.lacking:
        yield UserError(lacking.remedy, place=(*place, *lacking.place))
    for name in one.model.files:
        if name not in plan.file_hashes:
            yield UserError(f"Put {name} into the study folder, so that its hash is frozen.", place=(*place, "model"))
    if doubt := key_test_doubt(one.model):
        confirmed = (*place, "original", "result", "confirmed")
        cause = f"{doubt} Correct what is mistyped, or confirm that the paper really prints this."
        yield UserError(cause, place=confirmed, offers=[Offer("The paper really prints this", confirmed, True)])
    if not claim.hypotheses:
        yield UserError("Add a hypothesis.", place=(*place, "hypotheses"))
    for index, choice in enumerate(claim.hypotheses):
        if not choice.support:
            yield UserError(
                f"Choose the desired support for {choice.name}.", place=(*place, "hypotheses", index, "support")
            )


def gaps(plan: Plan) -> list[UserError]:
    """What stops registration."""
    study, sampling = plan.study, plan.study.sampling
    deciding = [choice for choice in study.hypotheses if not choice.secondary]
    deciding_comparisons = [one for claim in study.claims for one in claim.comparisons if one.support]
    needed: dict[Place, tuple[object, str]] = {
        ("title",): (study.title, "Give your replication a title."),
        ("authors",): (study.authors, "Name its authors."),
        ("claims", 0, "hypotheses"): (
            deciding or deciding_comparisons or not study.hypotheses,
            "Every hypothesis is secondary. At least one must decide when to stop.",
        ),
        ("sampling", "first_batch"): (sampling.first_batch, "Give the number of participants per group."),
        ("sampling", "maximum"): (
            sampling.maximum or not sampling.batch_size,
            "Give the most participants per group, since you sample in batches.",
        ),
        **{("answers", name): (getattr(study.answers, name), question(name)) for name in REQUIRED_ANSWERS},
    }
    of_study = [UserError(remedy, place=place) for place, (given, remedy) in needed.items() if not given]
    unsaid = (one.model.brief.data.lacking(one.model.needs) for one in plan.claims())
    for gap in list(filter(None, unsaid))[:1]:
        of_study.append(UserError(gap.cause, place=("data", *gap.place), offers=gap.offers))
    return [*(gap for claim in plan.claims() for gap in _claim_gaps(claim, plan)), *of_study]


def gap_lines(plan: Plan, document: Document[StudyFile]) -> list[str]:
    return [f"{written_place(as_written(gap.place, document.written))}: {gap.cause}" for gap in gaps(plan)]


def require_complete(plan: Plan, document: Document[StudyFile]) -> None:
    if missing := gap_lines(plan, document):
        raise UserError(
            "\n  ".join([f"{document.path} is not ready to register (--draft renders it as it is):", *missing])
        )
