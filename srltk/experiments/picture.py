"""Drawing the learning curves. This needs the extra srltk[pictures]."""

from pathlib import Path

from matplotlib.figure import Figure

from srltk.experiments.marking import PUBLISHED_SPLIT, PUBLISHED_TABLE_1, Curves
from srltk.formats.files import FilePath, open_output


def draw_curves(curves: Curves, path: FilePath) -> None:
    figure = Figure((6.4, 4), layout="constrained")
    axes = figure.subplots()
    _, _, published_size, _ = PUBLISHED_TABLE_1["train"]
    for (structure, points), marker in zip(curves.items(), "so", strict=True):
        thousands, f1 = [size / 1000 for size, _ in points], [f1 for _, f1 in points]
        [line] = axes.plot(thousands, f1, marker=marker, label=structure)
        axes.plot(
            published_size / 1000,
            PUBLISHED_SPLIT[structure],
            marker,
            color=line.get_color(),
            fillstyle="none",
            label=f"{structure}, published (WSJ section 2)",
        )
    axes.set(
        title="Boundary detection with split classifiers",
        xlabel="Thousands of training examples",
        ylabel="F1 on the development set",
        xlim=(0, None),
    )
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    with open_output(path) as stream:
        figure.savefig(stream, format=Path(path).suffix[1:], dpi=120)
