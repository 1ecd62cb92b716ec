"""From a function to few neurons, proved equal to it."""

from __future__ import annotations

import math
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from gatesim.checking.check import CheckResult, check
from gatesim.checking.copies.neurons import namesakes_agree
from gatesim.data.sources import Chosen, is_table
from gatesim.model.circuit import Circuit
from gatesim.model.clock import Clock, OutOfTime, share
from gatesim.model.errors import CircuitError, Note, counted
from gatesim.model.memory import collector_paused
from gatesim.model.neuron import FLOAT_ACTIVATIONS
from gatesim.model.progress import Progress, unreported
from gatesim.synthesis.circuits import as_circuit, computed_outputs
from gatesim.synthesis.exact.refutation import Refutation, refutation
from gatesim.synthesis.function import INTEGER_INPUTS, TABLE_INPUTS, Function
from gatesim.synthesis.job import Found, Job
from gatesim.synthesis.methods import fewest
from gatesim.synthesis.network import Bounds
from gatesim.synthesis.one_each import one_each
from gatesim.synthesis.quantisation import hardened, quantised
from gatesim.synthesis.specification import Spec, specified, two_valued

PROOF_SECONDS = 600

_DENSE_FANIN, _DENSE_WIRES = 64, 20_000
"""A network with more than these, on average and in all, is a trained one. As gates it would be
hundreds of times larger, and no method finds the way back."""


@dataclass(frozen=True)
class Synthesis:
    """A verdict and its evidence. As a condition, it is true only for "found"."""

    verdict: Literal["found", "impossible", "undecided"]
    circuit: Circuit | None = None
    minimal: bool = False
    """Whether it is proved that no circuit within the bounds does better."""
    proof: CheckResult | None = None
    reason: str = ""
    """Why there is no circuit."""
    refutation: Refutation | None = None
    timed_out: bool = False
    """Whether it is for want of time."""
    least_depth: int | None = None
    """The least depth that was found, if that is more than `max_depth`."""
    merged_fanin: int | None = None
    merged_weight: int | None = None
    """Where merging stopped for want of a `max_fanin` or a `max_weight`, if it did."""

    @property
    def neurons(self) -> int:
        return len(self.circuit.neuron_names) if self.circuit else 0

    @property
    def depth(self) -> int:
        return self.circuit.depth if self.circuit else 0

    def __bool__(self) -> bool:
        return self.verdict == "found"


class _Request(NamedTuple):
    spec: Circuit
    bounds: Bounds
    max_depth: float
    shallow: bool
    single: bool
    deadline: Clock
    proof_seconds: float
    progress: Progress

    @property
    def depth(self) -> float:
        """Neurons are saved only within this depth."""
        return 1 if self.shallow else self.max_depth


def synthesize(
    spec: Spec,
    *,
    single: bool = False,
    keep_structure: bool = False,
    max_fanin: int | None = None,
    max_weight: int | None = None,
    max_depth: int | None = None,
    optimize: Literal["size", "depth"] = "size",
    timeout: float | None = None,
    inputs: Chosen = (),
    target: Chosen = (),
    progress: Progress = unreported,
) -> Synthesis:
    """A circuit with the ports of `spec` and few neurons, equal to it wherever it is not free.

    `spec` is a circuit, a bundled name, a `TruthTable`, one output's bits row by row, or the path
    of a circuit, a netlist or a truth table, whose columns `inputs` and `target` choose. With
    `single`, each output must be one neuron. With `keep_structure`, only the weights change.
    `timeout` limits, in seconds, the whole search and then the proof.
    """
    _check_options(max_fanin, max_weight, max_depth, optimize, timeout)
    if keep_structure and (single or max_fanin or max_depth or optimize != "size"):
        raise CircuitError(
            "--keep-structure changes only weights, so it takes no other aim or bound than "
            "--max-weight"
        )
    if keep_structure and (inputs or target or is_table(spec)):
        raise CircuitError("--keep-structure needs a circuit: a table has no neurons to keep")
    circuit = specified(spec, inputs, target)
    if not circuit.outputs:
        raise CircuitError(f"there is nothing to synthesise: {circuit.name} has no outputs")
    request = _Request(
        circuit,
        Bounds(max_fanin or math.inf, max_weight or math.inf),
        max_depth or math.inf,
        optimize == "depth",
        single or max_fanin == 1,
        Clock(timeout or math.inf),
        timeout or PROOF_SECONDS,
        progress,
    )
    with collector_paused():
        return _with_same_structure(request) if keep_structure else _searched(request)


def _searched(request: _Request) -> Synthesis:
    spec, wires = request.spec, request.spec.graph.number_of_edges()
    is_dense = wires > max(_DENSE_WIRES, _DENSE_FANIN * len(spec.neuron_names))
    own = _own_neurons(request) if is_dense else None
    if own and own.depth <= request.max_depth:
        return _as_it_was(own, spec)
    try:
        plain = two_valued(spec, request.deadline)
        function = Function.of(plain, computed_outputs(plain), request.deadline)
        progress = share(request.progress, 0, 0.8)
        job = Job(plain, function, request.bounds, request.depth, request.deadline, progress)
        found = _alone(job) if request.single else fewest(job)
    except OutOfTime:
        own = own or _own_neurons(request)
        if own and own.depth <= request.max_depth:
            warnings.warn(Note("time ran out, so the source's neurons are kept"), stacklevel=1)
            return _as_it_was(own, spec)
        if own:
            return replace(_depth_missed(request.max_depth, own.depth), timed_out=True)
        what = "single neuron" if request.single else "circuit within the bounds"
        return Synthesis(
            "undecided", reason=f"no {what} was found in the time given", timed_out=True
        )
    if isinstance(found, Synthesis):
        return found
    result = _finished(request, job, found)
    if result and found.limits and not result.minimal:
        limits = zip(found.limits, request.bounds, strict=True)
        fanin, weight = (int(limit) if limit < bound else None for limit, bound in limits)
        return replace(result, merged_fanin=fanin, merged_weight=weight)
    return result


def _finished(request: _Request, job: Job, found: Found) -> Synthesis:
    """The circuit for what was found, with its proof.

    The methods see bits, and a neuron for each pair of units of an argmax layer. A source with that
    layer, or with both bits and bipolar signals, can be smaller in ways that they do not consider.
    """
    spec, inputs = request.spec, job.function.inputs
    circuit = as_circuit(found.network, inputs, job.spec, job.bounds)
    size, depth = len(circuit.neuron_names), circuit.depth
    has_grown = len(spec.neuron_names) < size and not request.single
    own = _own_neurons(request) if has_grown else None
    if own and own.depth <= max(depth if request.shallow else 0, request.depth):
        return _as_it_was(own, spec)
    if depth > request.max_depth:
        return _too_deep(job, request.max_depth, depth)
    # A smooth network's table has been made already, and evaluating it again is slow.
    reference = job.spec if len(spec.inputs) > TABLE_INPUTS else spec
    if found.reference and len(inputs) > INTEGER_INPUTS:
        reference = as_circuit(found.reference, inputs, job.spec, Bounds())
    progress = share(request.progress, 0.8, 1)
    proof = check(
        circuit, reference, by_position=True, timeout=request.proof_seconds, progress=progress
    )
    if proof.verdict == "different":
        raise AssertionError(f"synthesis got {', '.join(proof.wrong)} wrong")
    if not proof:
        reason = "a circuit was found, but not proved equal in the time given"
        return Synthesis("undecided", proof=proof, reason=reason, timed_out=True)
    mixed = len(set(map(circuit.levels, circuit.graph))) > 1
    unsure = mixed and size > 1 and (size > found.network.size() or job.bounds.weight < math.inf)
    return Synthesis("found", circuit, found.minimal and not unsure, proof)


def _own_neurons(request: _Request) -> Circuit | None:
    """The source with its weights made whole, if it is two-valued and meets the request so."""
    spec = request.spec
    if not all(map(spec.levels, spec.graph)) or (request.single and spec.depth > 1):
        return None
    if any(degree > request.bounds.fanin for _, degree in spec.graph.in_degree):
        return None
    own = quantised(spec, math.inf, None)
    return own if all(request.bounds.allow(n.weights.values()) for n in own.neurons()) else None


def _as_it_was(circuit: Circuit, spec: Circuit) -> Synthesis:
    """The result for a circuit that has the neurons of `spec`. They are compared one by one."""
    if not all(namesakes_agree(spec, circuit)):
        raise AssertionError("new weights changed a neuron's function")
    proof = CheckResult(len(spec.inputs), spec.outputs, (), (), (), (), ())
    return Synthesis("found", circuit, not spec.neuron_names, proof)


def _with_same_structure(request: _Request) -> Synthesis:
    spec, largest = request.spec, request.bounds.weight
    hard = hardened(spec)
    smooth = [name for name, kind in spec.kinds.items() if kind in FLOAT_ACTIVATIONS]
    if read := [name for name in smooth if spec.graph.out_degree(name)]:
        steps = f"with a step in place of each {spec.kinds[read[0]]} neuron"
        proof = check(hard, spec, by_position=True, timeout=request.proof_seconds)
        if proof.verdict == "different":
            reason = f"{steps}, `{proof.wrong[0]}` changes; synthesise it without --keep-structure"
            raise CircuitError(reason)
        if not proof:
            reason = f"{steps}, the circuit was not proved equal in the time given"
            return Synthesis("undecided", proof=proof, reason=reason, timed_out=True)
    if smooth:
        message = f"{counted(len(smooth), 'smooth neuron')} became steps; every output is as it was"
        warnings.warn(Note(message), stacklevel=1)
    circuit = quantised(hard, largest, request.deadline)
    for neuron in circuit.neurons():
        if not request.bounds.allow(neuron.weights.values()):
            found = neuron.largest_weight
            reason = f"the smallest weights found for `{neuron.name}` reach {found}, not {largest}"
            return Synthesis("undecided", reason=reason)
    return _as_it_was(circuit, hard)


def _too_deep(job: Job, max_depth: float, least: int) -> Synthesis:
    """Only a depth of 1 can be proved out of reach."""
    if max_depth == 1:
        with suppress(OutOfTime):
            if isinstance(refusal := _alone(replace(job, progress=unreported)), Synthesis):
                reason = f"the least depth found is {least}, and {refusal.reason}"
                return replace(refusal, reason=reason, least_depth=least)
    return _depth_missed(max_depth, least)


def _depth_missed(max_depth: float, least: int) -> Synthesis:
    reason = f"no circuit of depth {max_depth} was found; the least depth found is {least}"
    return Synthesis("undecided", reason=reason, least_depth=least)


def _alone(job: Job) -> Found | Synthesis:
    """One neuron for each output, or the reason that there is none."""
    found = one_each(job, 1, job.progress)
    if isinstance(found, Found):
        return found
    output, part, attempt = found
    refusal = f"no single neuron computes `{output}`"
    if job.bounds.fanin == 1:
        reason = f"`{output}` depends on several inputs, which a fan-in of 1 cannot bring together"
        return Synthesis("impossible", reason=reason)
    if rows := refutation(job.spec, output, part, attempt):
        return Synthesis("impossible", reason=refusal, refutation=rows)
    if attempt.ruled_out and min(job.bounds) < math.inf:
        limits = zip(("a fan-in", "whole weights"), job.bounds, strict=True)
        stated = " and ".join(f"{what} of at most {n}" for what, n in limits if n < math.inf)
        return Synthesis("impossible", reason=f"{refusal} with {stated}")
    return Synthesis(
        "undecided", reason=f"found no single neuron for `{output}`, and no short proof"
    )


def _check_options(
    max_fanin: int | None,
    max_weight: int | None,
    max_depth: int | None,
    optimize: str,
    timeout: float | None,
) -> None:
    for what, bound in (("fan-in", max_fanin), ("weight", max_weight), ("depth", max_depth)):
        if bound is not None and not (bound >= 1 and bound % 1 == 0):
            raise CircuitError(f"the largest {what} must be a whole number from 1, not {bound}")
    if optimize not in ("size", "depth"):
        raise CircuitError(f"cannot optimize `{optimize}`", fix="Choose size or depth.")
    if timeout is not None and not timeout > 0:
        raise CircuitError(f"the timeout must be more than 0 seconds, not {timeout:g}")
