"""Nothing that a script does may crash the interpreter, hang it, or leak."""

import ctypes
import gc
import io
import itertools
import os
import signal
import sys
import threading
import time

import numpy as np
import pytest
from support import noise, run_python

import lattiq as lq

TINY = (2, 2, 2, 2)


def make_all():
    context = lq.Context("cpu")
    gauge = lq.Gauge.random(TINY, 1, context=context)
    quark = lq.Operator(gauge, "staggered", mass=1)
    return [context, gauge, quark, quark.field().assign(1), lq.Heatbath(gauge, 6, warmup=0)]


def test_objects_go_in_any_order():
    for order in itertools.permutations(range(5)):
        objects = make_all()
        for index in order:
            if sum(order[:2]) % 2:
                objects[index].close()
            objects[index] = None
    context, gauge, quark, field, chain = make_all()
    del context, gauge, chain
    gc.collect()
    assert quark.solve(field).info["residual"] < 1e-10


@pytest.mark.parametrize("closing", range(5))
def test_use_after_close_raises(closing):
    objects = context, gauge, quark, field, chain = make_all()
    uses = [
        [context.memory, lambda: lq.Gauge.unit(TINY, context=context), gauge.numpy, field.norm2, quark.field],
        [gauge.plaquette, gauge.copy, gauge.__dlpack__, lambda: quark @ field, lambda: next(chain)],
        [quark.field, quark.propagator, quark.measure, lambda: quark.eigen(1), lambda: lq.meson(field, field)],
        [field.numpy, lambda: field.assign(0), lambda: field.assign(1), lambda: -field, lambda: quark.solve(field)],
        [lambda: next(chain), lambda: chain.done],
    ]
    assert "2x2x2x2" in repr(objects[closing]) or "cpu" in repr(objects[closing])
    objects[closing].close()
    objects[closing].close()
    assert "closed" in repr(objects[closing])
    for use in uses[closing]:
        with pytest.raises(lq.InputError, match="closed"):
            use()


def test_what_the_library_holds_cannot_be_overwritten():
    context, gauge, quark, field, chain = make_all()
    for owner, name in (field, "shape"), (field, "batch"), (gauge, "size"), (quark, "mass"), (chain, "beta"):
        with pytest.raises(AttributeError, match="cannot be changed"):
            setattr(owner, name, 1)
    chain.updates = 2
    assert len(list(chain)) == 2


def test_contexts_do_not_mix():
    first, second = make_all(), make_all()
    with pytest.raises(lq.InputError, match="another context"):
        first[2].solve(second[3])
    with lq.Context("cpu", memory_limit=10**6) as context:
        assert lq.Gauge.unit(TINY).context is context
        with pytest.raises(MemoryError):
            lq.Gauge.unit((16, 16, 16, 16))
    assert lq.default_context() is not context


@pytest.mark.filterwarnings("ignore::lattiq.LattiqWarning")
def test_wrong_arguments_raise_ordinary_exceptions():
    """Each argument of each call is replaced in turn by things of all other kinds."""
    context, gauge, quark, field, chain = make_all()
    S = quark.propagator()
    calls = [
        (lambda *a: lq.Context(*a), "cpu", "single", 0, 1),
        (lambda size, at: lq.Gauge.unit(size, context=at), TINY, context),
        (lambda *a: lq.Field(*a, context=context), TINY, 1),
        (lambda a: lq.Gauge.from_numpy(a, context=context), gauge.numpy()),
        (lambda g, a, m, s: lq.Operator(g, a, mass=m, stout=s), gauge, "wilson", 1, (0.1, 1)),
        (lambda g, b, s, n: lq.HMC(g, b, sea=s, steps=n), gauge, 6, (), 1),
        (lambda b, g, d: quark.solve(b, guess=g, deflate=d), field, field, None),
        (lambda a, b, p, x: lq.meson(a, b, momentum=p, source_at=x), S, S, None, None),
        (lambda a, l: quark.smear(a, 0.1, 1, smear_links=l), field, gauge),  # noqa: E741
        (lambda s, p, q: quark.measure(source=s, momentum=p, partner=q), "point", None, ()),
        (quark.solve_shifted, field, [1]),
        (quark.field, 1, "all"),
        (quark.apply, field),
        (field.assign, 0),
        (field.dot, field),
        (field.__setitem__, 0, field),
        (gauge.smear, "ape", 0.5),
        (gauge.wilson_loops, 1, 1),
        (chain.restore, "absent"),
        (lq.gamma, "g5"),
        (lq.average, [1, 2]),
        (lq.fit, np.ones((3, 4)), "pion"),
        (lq.flow_scales, [0, 1], [1, 1]),
        (lq.static_potential, np.ones((2, 2))),
    ]
    other = lq.Field((2, 2, 2, 4), 3, context=context)
    junk = [
        None,
        -1,
        2**70,
        np.nan,
        "",
        "\0",
        b"\xff",
        [],
        [[]],
        [None] * 4,
        (2**31,) * 4,
        {},
        np.zeros(3),
        other,
        quark,
        gauge,
    ]
    refused = 0
    for function, *good in calls:
        for place, bad in itertools.product(range(len(good)), junk):
            try:
                function(*good[:place], bad, *good[place + 1 :])
            except (lq.Error, TypeError, ValueError, IndexError):
                refused += 1
    assert refused > 700


def endless_solve(context=None):
    """A solve that takes many seconds, unless it is stopped."""
    quark = lq.Operator(lq.Gauge.random((8, 8, 8, 8), 1, context=context), "staggered", mass=1e-5)
    b = quark.field(12).assign(noise(quark.field(12).shape))
    return lambda: quark.solve(b, inner_precision=64, solver="cg"), b


def test_ctrl_c_stops_a_solve_and_other_threads_run_meanwhile():
    solve, b = endless_solve()
    sent = []

    def interrupt():
        time.sleep(0.2)
        sent.append(time.process_time())
        os.kill(os.getpid(), signal.SIGINT)

    # A job in the background starts with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=interrupt)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            thread.start()
            solve()
    finally:
        thread.join()
        signal.signal(signal.SIGINT, handler)
    assert time.process_time() - sent[0] < 1
    assert any(entry.name == "solve" for entry in caught.traceback)
    assert (b.norm2() > 0).all()


def test_a_callback_cannot_pull_objects_from_under_a_call():
    seen = []

    def progress(task, done):
        seen.append(task)
        if len(seen) == 1:
            with pytest.raises(lq.Error, match="middle of a call"):
                b.norm2()
            context.close()
        if len(seen) == 3:
            raise ZeroDivisionError

    context = lq.Context("cpu", progress=progress)
    solve, b = endless_solve(context)
    with pytest.raises(ZeroDivisionError):
        solve()
    assert len(seen) == 3 and b.closed


@pytest.mark.parametrize("work", ["smearing", "trajectory", "gradient flow", "gauge fixing"])
def test_long_work_with_no_solve_can_be_stopped(work):
    def progress(task, done):
        if task == work and done > 0:
            raise KeyboardInterrupt

    gauge = lq.Gauge.random(TINY, 1, context=lq.Context("cpu", progress=progress))
    links = gauge.numpy()
    calls = {
        "smearing": lambda: lq.Operator(gauge, "wilson", mass=1).source(smear_source=(0.5, 10)),
        "trajectory": lambda: next(lq.HMC(gauge, 6, warmup=0, steps=10)),
        "gradient flow": lambda: gauge.flow(1),
        "gauge fixing": gauge.fix,
    }
    with pytest.raises(KeyboardInterrupt):
        calls[work]()
    assert np.array_equal(gauge.numpy(), links)


def test_threads_share_a_context():
    _, _, quark, field, _ = make_all()
    want, got = quark.solve(field).numpy(), []
    threads = [
        threading.Thread(target=lambda: got.extend(quark.solve(field).numpy() for _ in range(30))) for _ in range(3)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(got) == 90 and all(np.array_equal(each, want) for each in got)


def test_threads_smear_an_operators_links_once():
    """A second thread gets its chance when the first has copied the links, and has yet to smear them."""
    _, gauge, _, field, _ = make_all()
    want = (lq.Operator(gauge, "staggered", mass=1, stout=(0.1, 1)) @ field).numpy()
    quark, got = lq.Operator(gauge, "staggered", mass=1, stout=(0.1, 1)), []
    second = threading.Thread(target=lambda: got.append((quark @ field).numpy()))

    def copy_and_wait(other):
        del quark._links._copy_from
        quark._links._copy_from(other)
        second.start()
        second.join(0.3)

    quark._links._copy_from = copy_and_wait
    got.append((quark @ field).numpy())
    second.join()
    assert len(got) == 2 and all(np.array_equal(each, want) for each in got)


def test_an_operator_keeps_the_parameters_that_it_was_given():
    twist = np.array([0.5, 0, 0])
    quark = lq.Operator(lq.Gauge.random(TINY, 1), "wilson", mass=2, twist=twist)
    want = quark.measure(partner={"mass": 3}, no_baryons=True)["partners"][0]["pion"]
    twist[0] = 1
    assert np.array_equal(quark.measure(partner={"mass": 3}, no_baryons=True)["partners"][0]["pion"], want)


def test_the_interpreter_ends_during_a_solve():
    script = """if True:
        import sys, threading, lattiq as lq, numpy as np
        started = threading.Event()
        context = lq.Context(progress=lambda *_: started.set())
        quark = lq.Operator(lq.Gauge.random((8, 8, 8, 8), 1, context=context), "staggered", mass=1e-5)
        quark.cycle = quark
        threading.Thread(target=quark.propagator, daemon=True).start()
        started.wait()
        print("ending")
    """
    assert run_python("-c", script) == "ending\n"


@pytest.mark.parametrize("stream", ["terminal", "notebook", "log"])
def test_the_progress_bar(monkeypatch, stream):
    members = {
        "isatty": lambda self: stream == "terminal",
        "__module__": "ipykernel.iostream" if stream == "notebook" else "io",
    }
    monkeypatch.setattr(sys, "stderr", type("Stream", (io.StringIO,), members)())
    monkeypatch.setattr(lq.progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(lq.progress, "SECONDS_BETWEEN_LINES", 0)
    with lq.Context("cpu"):
        next(lq.Heatbath(lq.Gauge.unit(TINY), 6, warmup=4))
        lq.Operator(lq.Gauge.random(TINY, 1), "staggered", mass=1).propagator()
    shown = sys.stderr.getvalue()
    if stream == "log":
        assert shown == ""
    else:
        assert "\r[##########          ]  50% warm-up, " in shown and "solving" in shown and shown.endswith("  \r")


class Mallinfo(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in "arena a b c mapped d e allocated f g".split()]


def test_memory_stays_flat():
    """A leak of one block in a round would be at least 32 bytes for each. LATTIQ_TEST_CYCLES sets the rounds."""
    mallinfo = getattr(ctypes.CDLL(None), "mallinfo2", None) or pytest.skip("the C library has no mallinfo2")
    mallinfo.restype = Mallinfo
    rounds = int(os.environ.get("LATTIQ_TEST_CYCLES", 1000))
    links = lq.Gauge.random(TINY, 1).numpy()

    def one_round(number):
        context = lq.Context("cpu") if number % 10 == 0 else None
        quark = lq.Operator(lq.Gauge.from_numpy(links, context=context), "staggered", mass=4)
        b = quark.field().assign(1)
        np.from_dlpack(quark @ quark.solve(b, tol=1e-3) - b)
        if number % 10 == 1:
            quark.measure(tol=1e-3)
        if number % 10 == 2:
            with pytest.raises(lq.ConvergenceError):
                quark.solve(b, max_iterations=1)

    def held_after(count):
        for number in range(count):
            one_round(number)
        gc.collect()
        info = mallinfo()
        return np.array([info.allocated + info.mapped, sys.getallocatedblocks(), lq.default_context().memory()["used"]])

    before = held_after(50)
    heap, objects, backend = held_after(rounds) - before
    print(
        f"after {rounds} rounds: {heap} more bytes of heap, {objects} more objects, {backend} more bytes on the backend"
    )
    assert heap < 16 * max(rounds, 1000) and objects < max(rounds, 1000) / 10 and backend == 0
