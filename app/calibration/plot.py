"""Draw the findings: the curve, and where they were measured, recall and crowds."""

from pathlib import Path

from matplotlib.figure import Figure

from app.calibration.findings import Findings


def plot(found: Findings, path: Path) -> None:
    panels = 3 if found.survey else 1
    figure = Figure(figsize=(1 + 4 * panels, 3.8), layout="constrained")
    figure.suptitle(f"{found.model}, {found.runtime}", fontsize="medium", parse_math=False, wrap=True)
    tokens = [point.tokens for point in found.curve]

    axes = figure.add_subplot(1, panels, 1, xlabel="Prompt tokens", ylabel="Seconds to the first token")
    smooth = range(0, tokens[-1] + 1, max(1, tokens[-1] // 50))
    axes.plot(smooth, [found.cost.seconds(n) for n in smooth], color="C0", linewidth=1, label="fitted")
    axes.plot(tokens, [point.cold_ms / 1000 for point in found.curve], "o", color="C0", label="cold")
    axes.plot(tokens, [point.warm_ms / 1000 for point in found.curve], "o-", color="C3", label="warm")
    axes.legend(frameon=False)

    if survey := found.survey:
        axes = figure.add_subplot(1, panels, 2, xlabel="Prompt tokens", ylabel="Share of planted facts found")
        for place, marker in zip(survey.recall[0].found, "o+x", strict=False):
            shares = [row.found[place] for row in survey.recall]
            axes.plot([row.tokens for row in survey.recall], shares, marker=marker, label=place)
        axes.set(ylim=(-0.05, 1.05), xlim=(0, None))
        axes.legend(frameon=False)

        axes = figure.add_subplot(
            1, panels, 3, xlabel="Learners at once", ylabel="Seconds to the first token"
        )
        learners = [crowd.learners for crowd in survey.crowds]
        axes.plot(learners, [crowd.median_ms / 1000 for crowd in survey.crowds], "o-", label="median")
        axes.plot(learners, [crowd.worst_ms / 1000 for crowd in survey.crowds], "o:", label="worst")
        axes.set(ylim=(0, None), xticks=learners)
        axes.legend(frameon=False)
    figure.savefig(path, dpi=110)
