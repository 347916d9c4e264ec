"""Sampled orderings on a table and a model."""

from iml_tutor.core.limits import refuse_too_many_samples
from iml_tutor.core.shared_options import Background, Changes, Groups
from iml_tutor.data.groups import grouped
from iml_tutor.methods.sampling.calculation import SampledShapley, drawn_orderings
from iml_tutor.methods.sampling.options import SAMPLES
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
) -> SampledShapley:
    count = len(players := grouped(study.table, groups))
    refuse_too_many_samples(samples, count)
    game = game_to_estimate(
        study, study.row(row, changes), players, background, samples * count, SAMPLES
    )
    return SampledShapley(game, drawn_orderings(count, samples, study.seed))
