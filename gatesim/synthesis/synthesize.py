"""From a function to few neurons, proved equal to it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from gatesim.checking.check import CheckResult, check
from gatesim.data.roles import Chosen
from gatesim.data.spec import load_spec
from gatesim.formats.files import FilePath
from gatesim.model.circuit import Circuit
from gatesim.model.clock import OutOfTime, share
from gatesim.model.errors import CircuitError
from gatesim.model.memory import collector_paused
from gatesim.model.progress import Progress, unreported
from gatesim.synthesis.circuits import as_circuit, computed_outputs, meets
from gatesim.synthesis.exact.refutation import Refutation, refutation
from gatesim.synthesis.function import Function
from gatesim.synthesis.methods import Found, Job, fewest, one_each
from gatesim.synthesis.network import Bounds

SEARCH_SECONDS = 10
PROOF_SECONDS = 600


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

    @property
    def neurons(self) -> int:
        return len(self.circuit.neuron_names) if self.circuit else 0

    @property
    def depth(self) -> int:
        return self.circuit.depth if self.circuit else 0

    def __bool__(self) -> bool:
        return self.verdict == "found"


def synthesize(
    spec: Circuit | FilePath,
    *,
    single: bool = False,
    max_fanin: int | None = None,
    max_weight: int | None = None,
    optimize: Literal["size", "depth"] = "size",
    timeout: float | None = None,
    inputs: Chosen = (),
    target: Chosen = (),
    progress: Progress = unreported,
) -> Synthesis:
    """A circuit with the ports of `spec` and few neurons, equal to it wherever it is not free.

    `spec` is a circuit, a bundled name, or the path of a circuit, a netlist or a truth table, whose
    columns `inputs` and `target` choose. With `single`, each output must be one neuron. `max_fanin`
    is by default 8 for a large circuit. `timeout` limits, in seconds, the search for a minimum and
    then the proof; by default they get SEARCH_SECONDS and PROOF_SECONDS.
    """
    _check_options(max_fanin, max_weight, optimize, timeout)
    if not isinstance(spec, Circuit):
        spec = load_spec(spec, inputs=inputs, targets=target)
    if not spec.outputs:
        raise CircuitError(f"there is nothing to synthesise: {spec.name} has no outputs")
    bounds = Bounds(max_fanin or math.inf, max_weight or math.inf)
    with collector_paused():
        function = Function.of(spec, computed_outputs(spec))
        seconds, shallow = timeout or SEARCH_SECONDS, optimize == "depth"
        job = Job(spec, function, bounds, shallow, seconds, share(progress, 0, 0.8))
        found = _alone(job) if single or max_fanin == 1 else fewest(job)
        if isinstance(found, Synthesis):
            return found
        circuit, minimal = _written(job, found, single)
    proof = check(
        circuit,
        spec,
        by_position=True,
        timeout=timeout or PROOF_SECONDS,
        progress=share(progress, 0.8, 1),
    )
    if proof.verdict == "different":
        raise AssertionError(f"synthesis got {', '.join(proof.wrong)} wrong")
    if not proof:
        reason = "a circuit was found, but not proved equal in the time given"
        return Synthesis("undecided", proof=proof, reason=reason)
    return Synthesis("found", circuit, minimal, proof)


def _written(job: Job, found: Found, single: bool) -> tuple[Circuit, bool]:
    """The circuit, and whether it is minimal.

    The methods see bits and whole weights. A source with both bits and bipolar signals can meet a
    bound on weights in ways that they do not consider.
    """
    spec = job.spec
    circuit = as_circuit(found.network, job.function.inputs, spec, found.bounds)
    size = len(circuit.neuron_names)
    if len(spec.neuron_names) < size and not single and meets(spec, found.bounds):
        return spec, not spec.neuron_names
    mixed = len(set(map(circuit.levels, circuit.graph))) > 1
    unsure = mixed and size > 1 and (size > found.network.size() or job.bounds.weight < math.inf)
    return circuit, found.minimal and not unsure


def _alone(job: Job) -> Found | Synthesis:
    """One neuron for each output, or the reason that there is none."""
    try:
        found = one_each(job, job.progress)
    except OutOfTime:
        return Synthesis("undecided", reason="no single neuron was found in the time given")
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
    max_fanin: int | None, max_weight: int | None, optimize: str, timeout: float | None
) -> None:
    for what, bound in (("fan-in", max_fanin), ("weight", max_weight)):
        if bound is not None and not (bound >= 1 and bound % 1 == 0):
            raise CircuitError(f"the largest {what} must be a whole number from 1, not {bound}")
    if optimize not in ("size", "depth"):
        raise CircuitError(f"cannot optimize `{optimize}`", fix="Choose size or depth.")
    if timeout is not None and not timeout > 0:
        raise CircuitError(f"the timeout must be more than 0 seconds, not {timeout}")
