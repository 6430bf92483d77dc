from coder.data.design import Design
from coder.data.prepare import prepare
from coder.data.settings import DataPlan
from coder.models.means import fitting

TWO_GROUPS = {"factors": {"condition": ["a", "b"]}}
PAIRED = {"factors": {"time": ["pre", "post"]}, "within": ["time"]}
SIMPLE = "id,condition,score\n1,a,1\n2,a,2\n3,a,6\n4,b,4\n5,b,5\n6,b,9\n"


def prepared(folder, content, design=TWO_GROUPS, **plan):
    """`content` is one file, as text or as a DataFrame, or a dict of them by name."""
    files = content if isinstance(content, dict) else {"data.csv": content}
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(data if isinstance(data, str) else data.to_csv(index=False), encoding="utf-8")
    plan, design = DataPlan(**{"files": list(files), "outcome": "score", **plan}), Design(**design)
    data = prepare(folder, plan, design, fitting.needs(design))
    vars(data)["estimates"] = lambda **part: fitting.estimate(design, data.table(**part), plan.correlation)
    return data


def scores(data):
    return {cell: rows["score"].tolist() for cell, rows in data.scores.groupby("cell")}
