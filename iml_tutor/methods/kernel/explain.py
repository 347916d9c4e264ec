"""Kernel SHAP on a table and a model."""

from iml_tutor.core.limits import MOST_PLAYERS, refuse_too_many_samples
from iml_tutor.core.shared_options import Background, Changes, Groups
from iml_tutor.data.groups import grouped
from iml_tutor.methods.kernel.calculation import KernelShap, drawn_coalitions
from iml_tutor.methods.kernel.options import SAMPLES
from iml_tutor.methods.shapley.explain import game_to_estimate
from iml_tutor.study import Study


def explain(
    study: Study,
    *,
    samples: int,
    row: str | None,
    changes: Changes | None,
    groups: Groups | None,
    background: Background,
) -> KernelShap:
    count = len(players := grouped(study.table, groups))
    refuse_too_many_samples(samples, count)
    game = game_to_estimate(study, study.row(row, changes), players, background, samples, SAMPLES)
    has_all = count <= MOST_PLAYERS and samples >= 2**count - 2
    return KernelShap(game, None if has_all else drawn_coalitions(count, samples, study.seed))
