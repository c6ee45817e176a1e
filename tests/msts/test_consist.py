"""Reading and writing `.con` files."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import ContentError
from msts.consist import MAX_CARS, Consist, ConsistCar, read_consist, write_consist
from tests.msts.texts import saved

NAMES = st.text("aZ9 ._-()żé#", min_size=1, max_size=12)


@given(
    NAMES, st.lists(st.builds(ConsistCar, NAMES, NAMES, st.booleans(), st.booleans(), st.integers(0, 99)), min_size=1)
)
def test_a_written_consist_reads_back(tmp_path_factory, name, cars):
    consist = Consist(name, tuple(cars), 26.8, 0.5)
    file = tmp_path_factory.getbasetemp() / "round trip.con"
    write_consist(file, consist)
    assert read_consist(file) == consist


def test_the_real_consists_have_their_cars_in_order(real_content):
    coal = read_consist(real_content / "TRAINS/CONSISTS/Coal 50.con")
    assert [car.is_engine for car in coal.cars] == [True] * 3 + [False] * 50
    assert coal.cars[3].reference == "TRAINS/TRAINSET/Santa Fe Ga-152/ATSF_74912.wag"
    velaro = read_consist(real_content / "TRAINS/CONSISTS/Velaro Single.con")
    assert velaro.name == "Velaro Single" and [place for place, car in enumerate(velaro.cars) if car.flipped] == [2, 4]


@pytest.mark.parametrize(("count", "reason"), [(0, "no vehicles"), (MAX_CARS + 1, "more than")])
def test_an_empty_or_endless_consist_is_refused(tmp_path, count, reason):
    with pytest.raises(ContentError, match=reason):
        read_consist(saved(tmp_path / "x.con", f"Train ( TrainCfg ( x {'Wagon ( WagonData ( a b ) )' * count} ) )"))
