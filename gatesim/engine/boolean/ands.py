"""Every gate as ANDs and inversions, for AIGER and for the mapper of synthesis."""

from gatesim.engine.boolean.program import AND, Logic, Program, inverse


class AndLogic(Logic):
    """Makes every gate out of ANDs. XOR is `(a or b) and not (a and b)`: two neurons cover it."""

    def xor(self, a: int, b: int) -> int:
        return self.and_(self.or_(a, b), inverse(self.and_(a, b)))

    def xor3(self, a: int, b: int, c: int) -> int:
        return self.xor(self.xor(a, b), c)

    def majority(self, a: int, b: int, c: int) -> int:
        return self.or_(self.and_(a, b), self.and_(self.or_(a, b), c))

    def mux(self, select: int, high: int, low: int) -> int:
        return self.or_(self.and_(select, high), self.and_(inverse(select), low))


def as_ands(program: Program) -> Program:
    if all(operation == AND for operation, *_ in program.gates):
        return program
    logic = AndLogic(program.inputs)
    return logic.program(logic.include(program, logic.inputs))
