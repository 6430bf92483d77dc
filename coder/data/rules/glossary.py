"""The functions of the rule language, each with a line of help."""

from typing import NamedTuple


class RuleFunction(NamedTuple):
    name: str
    example: str
    help: str
    takes: int | None = None
    """How many values it takes. None for several columns, or one with `per`."""


FUNCTIONS = (
    RuleFunction("mean", "mean(Q1 to Q9 at least 7)", "The mean of several columns, or down the rows with per."),
    RuleFunction("median", "median(rt per person)", "The median of several columns, or down the rows with per."),
    RuleFunction("sum", "sum(Q1 to Q9)", "The sum of several columns, or down the rows with per."),
    RuleFunction("sd", "sd(rating per person)", "The standard deviation of several columns, or down the rows."),
    RuleFunction("min", "min(rt per person)", "The lowest of several columns, or down the rows with per."),
    RuleFunction("max", "max(Q1, Q2)", "The highest of several columns, or down the rows with per."),
    RuleFunction("count", "count(correct = 1 per person)", "How many conditions, or rows, hold."),
    RuleFunction("first", "first(Q4, Q5)", "The first column, or row, that is filled."),
    RuleFunction("z", "z(rt per person and cell)", "The distance from the mean in standard deviations.", 1),
    RuleFunction("rank", "rank(score)", "The place from lowest to highest. Ties share their mean place.", 1),
    RuleFunction("mad", "mad(rt per person)", "The median absolute deviation, scaled by 1.4826.", 1),
    RuleFunction("percentile", "percentile(rt, 75 per person)", "A percentile, by linear interpolation.", 2),
    RuleFunction("correlation", "correlation(confidence, correct per person)", "Pearson's r down the rows.", 2),
    RuleFunction("slope", "slope(rt, items per person)", "The least-squares slope of the first on the second.", 2),
    RuleFunction("occurrence", "occurrence(id) > 1", "1 on the first row with that value, 2 on the second.", 1),
    RuleFunction("previous", "previous(correct per person and block)", "The value in the row before, in the files.", 1),
    RuleFunction("if", "if(age < 18, 0, 1)", "The second value where the condition holds, else the third.", 3),
    RuleFunction("missing", "missing(age)", "Whether the cell is empty or holds a missing code.", 1),
    RuleFunction("filled", "filled(Q4)", "Whether the cell has a value.", 1),
    RuleFunction("reverse", "reverse(Q2, 1, 7)", "Reverse scoring on a scale with these ends.", 3),
    RuleFunction("abs", "abs(z(rt)) > 3", "The value without its sign.", 1),
    RuleFunction("round", "round(age)", "The nearest whole number.", 1),
    RuleFunction("sqrt", "sqrt(errors)", "The square root.", 1),
    RuleFunction("exp", "exp(x)", "e to this power.", 1),
    RuleFunction("log", "log(rt)", "The natural logarithm.", 1),
    RuleFunction("log10", "log10(rt)", "The logarithm to base 10.", 1),
    RuleFunction("probit", "probit(hits) - probit(false_alarms)", "The z value of a proportion.", 1),
    RuleFunction("atanh", "atanh(r)", "Fisher's z of a correlation.", 1),
    RuleFunction("number", "number(left(code, 2))", "Text read as a number.", 1),
    RuleFunction("number_in", "number_in(Q1)", 'The number inside a label such as "7 - Strongly agree".', 1),
    RuleFunction("date", "date(EndDate) - date(StartDate)", "A date or time, in seconds.", 1),
    RuleFunction("left", "left(picture, 1)", "The first characters.", 2),
    RuleFunction("right", "right(picture, 3)", "The last characters.", 2),
    RuleFunction("part", 'part(picture, "_", 2)', "One piece of a text, cut at this separator.", 3),
    RuleFunction("lower", "lower(name)", "The text in small letters.", 1),
    RuleFunction("replace", 'replace(price, "$", "")', "The text with one piece changed into another.", 3),
    RuleFunction("length", "length(essay) < 250", "The number of characters; 0 for an empty cell.", 1),
    RuleFunction("contains", 'contains(answer, "blue")', "Whether the text holds this piece.", 2),
    RuleFunction("starts_with", 'starts_with(consent, "I agree")', "Whether the text begins like this.", 2),
    RuleFunction("ends_with", 'ends_with(picture, ".png")', "Whether the text ends like this.", 2),
    RuleFunction("item", "item(order, 3)", "One item of a list such as 4|9|2, a,b or JSON, counted from 1.", 2),
    RuleFunction("items", "items(choices)", "How many items a list has; 0 for an empty cell.", 1),
    RuleFunction("has", 'has(choices, "tea")', "Whether a list, such as a multiple choice, has this item.", 2),
    RuleFunction("shared", "shared(recalled, studied)", "How many different items two lists have in common.", 2),
)

ACROSS = frozenset(function.name for function in FUNCTIONS if function.takes is None)
"""Functions that work across the columns of a row."""
OF_PAIRS = frozenset({"correlation", "slope"})
"""Functions that work down two columns at once."""
SUMMARIES = ACROSS | OF_PAIRS | {"z", "rank", "mad", "percentile", "previous"}
"""Functions that work down the rows when they are given `per`."""
ARITIES = {function.name: function.takes for function in FUNCTIONS if function.takes}
