from tests.system.sequences.machine import checked, run_sequences


def test_no_sequence_of_mishaps_leaks_a_secret_or_loses_a_choice(session, providers):
    run_sequences(session, providers, count=10, seed=0)

    assert checked["secrets"] > 0
    assert checked["public texts"] > 0
    assert checked["choices"] > 0
