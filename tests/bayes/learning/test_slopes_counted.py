import numpy as np
import pandas as pd

import workbench as wb


def test_counting_a_slope_says_that_it_is_timid():
    rng = np.random.default_rng(0)
    dose = rng.normal(size=600)
    cases = pd.DataFrame(
        {"dose": dose, "ill": np.where(rng.logistic(size=600) < dose, "yes", "no")}
    )
    net = wb.suggest_network(cases, target="ill")
    assert "slope of 'dose'" in wb.learn(net, cases, objective="likelihood").summary
    assert "slope" not in wb.learn(net, cases).summary
