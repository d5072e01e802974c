from concurrent.futures import ThreadPoolExecutor

from jarvis_core.home import locks
from jarvis_core.home.paths import Home


def test_probes_of_a_free_lock_do_not_see_each_other(tmp_path):
    home = Home(tmp_path).create()
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda _: locks.is_held(home, "up"), range(1000)))
    assert set(answers) == {False}


def test_a_free_lock_is_taken_while_it_is_being_probed(tmp_path):
    home = Home(tmp_path).create()
    taken = []
    with ThreadPoolExecutor(3) as threads:
        probes = [threads.submit(locks.is_held, home, "command") for _ in range(600)]
        while not taken or not probes[-1].done():
            with locks.try_lock(home, "command") as was_free:
                taken.append(was_free)
    for probe in probes:
        probe.result()
    assert set(taken) == {True}


def test_a_held_lock_is_seen_and_refused_until_it_is_let_go(tmp_path):
    home = Home(tmp_path).create()
    with locks.try_lock(home, "up"), locks.try_lock(home, "up") as taken_twice:
        assert not taken_twice
        assert locks.is_held(home, "up")
    assert not locks.is_held(home, "up")
