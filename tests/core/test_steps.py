from iml_tutor.core.steps import chained


def test_chained_sequences_are_read_in_order():
    assert list(chained([[], [1, 2], [], range(3, 5)])) == [1, 2, 3, 4]
