"""Kernel SHAP as a problem to work by hand."""

from dataclasses import replace

from iml_tutor.methods.kernel.calculation import KernelShap
from iml_tutor.methods.shapley.problem import GAME_FORMAT, read_small_game

FORMATS = {
    "kernel": replace(
        GAME_FORMAT,
        title="Kernel SHAP",
        read=lambda entries: KernelShap(read_small_game(entries)),
        tab="",
        viewed=None,
    )
}
