"""What a model's answers and attributes show of its training. The data are made up."""

import joblib
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import iml_tutor


def lengths(rows):
    return rows.assign(remark=rows.remark.str.len())


def is_short(rows):
    return rows.assign(remark=rows.remark.str.len() < 3)


def is_shouted(rows):
    return rows.assign(remark=rows.remark.fillna("").str.isupper())


@pytest.mark.parametrize("prepare", [lengths, is_short, is_shouted])
def test_a_model_that_reads_text_does_not_thereby_know_na(prepare, tutor_json, tmp_path):
    (tmp_path / "t.csv").write_text("remark,y\n" + "NA,9\nok,1\nSOLD OUT,4\nto be seen,6\n" * 5)
    rows = pd.read_csv(tmp_path / "t.csv")
    model = make_pipeline(FunctionTransformer(prepare), SimpleImputer(add_indicator=True), Ridge())
    joblib.dump(model.fit(rows[["remark"]], rows.y), tmp_path / "m.joblib")
    files = "--data", tmp_path / "t.csv", "--model", tmp_path / "m.joblib", "--trust"
    result, own = tutor_json("shapley", *files, "--no-check"), model.predict(rows[["remark"]])
    assert result["values"]["phi(remark)"] == pytest.approx(own[0] - own.mean())
    assert "gets 'NA' as a gap" in result["about"]["note"]


def test_statsmodels_without_its_data_is_said_to_go_by_place():
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 2)), columns=["b", "a"])
    model = sm.OLS(5 * rows.b - rows.a, rows).fit()
    model.remove_data()
    assert "knows no column names" in iml_tutor.shapley(rows, model).study.user_model.title
