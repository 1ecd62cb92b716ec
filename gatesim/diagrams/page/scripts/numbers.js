// Exact numbers. A value is a Fraction or, once it has been through sigmoid, tanh or softmax, a
// plain float.

export class Fraction {
  constructor(numerator, denominator = 1n) {
    let divisor = denominator;
    for (let rest = magnitude(numerator); rest && divisor > 1n; ) {
      [divisor, rest] = [rest, divisor % rest];
    }
    this.numerator = numerator / divisor;
    this.denominator = denominator / divisor;
  }

  get sign() {
    return Math.sign(Number(this.numerator));
  }

  plus(other) {
    return new Fraction(
      this.numerator * other.denominator + other.numerator * this.denominator,
      this.denominator * other.denominator,
    );
  }

  times(other) {
    return new Fraction(this.numerator * other.numerator, this.denominator * other.denominator);
  }

  minus(other) {
    return this.plus(new Fraction(-other.numerator, other.denominator));
  }
}

export const ZERO = new Fraction(0n);
export const ONE = new Fraction(1n);

function magnitude(integer) {
  return integer < 0n ? -integer : integer;
}

export function isFloat(value) {
  return typeof value === "number";
}

/** The exact value of `2`, `-.5`, `1e-3` or `1/3`; null for anything else, or past the limits. */
export function parseNumber(text, limits = { digits: Infinity, exponent: Infinity }) {
  const plain = text.trim().replace(/[−–]/g, "-");
  const ratio = /^([-+]?)(\d+) *\/ *(0*[1-9]\d*)$/.exec(plain);
  if (ratio) {
    const fits = Math.max(ratio[2].length, ratio[3].length) <= limits.digits;
    return fits ? new Fraction(BigInt(ratio[1] + ratio[2]), BigInt(ratio[3])) : null;
  }
  const decimal = /^([-+]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([-+]?\d+))?$/i.exec(plain);
  if (!decimal) return null;
  const [, sign, whole, decimals, exponent = "0"] = decimal;
  const fits = (whole + decimals).length <= limits.digits && Math.abs(exponent) <= limits.exponent;
  return fits ? timesTenTo(BigInt(sign + whole + decimals), exponent - decimals.length) : null;
}

function timesTenTo(integer, power) {
  const scale = 10n ** BigInt(Math.abs(power));
  return power < 0 ? new Fraction(integer, scale) : new Fraction(integer * scale);
}

/** A float's exact value. One that has overflowed counts as just past the largest. */
export function toFraction(value) {
  if (!isFloat(value)) return value;
  if (!Number.isFinite(value)) return new Fraction(BigInt(Math.sign(value)) << 1024n);
  let [whole, doublings] = [value, 0n];
  for (; !Number.isInteger(whole); doublings++) whole *= 2;
  return new Fraction(BigInt(whole), 1n << doublings);
}

export function toFloat(value) {
  if (isFloat(value)) return value;
  const [top, bottom] = [Number(value.numerator), Number(value.denominator)];
  if (Number.isSafeInteger(top) && Number.isSafeInteger(bottom)) return top / bottom;
  const { digits, power } = rounded(value, 40);
  return Number(`${digits}e${power}`);
}

export function sameValue(left, right) {
  return toFraction(left).minus(toFraction(right)).sign === 0;
}

/** The nearest `digits` × 10^`power` with so many significant digits; a tie goes to the even. */
function rounded({ numerator, denominator }, precision) {
  const size = magnitude(numerator);
  for (let power = `${size}`.length - `${denominator}`.length - precision; ; power++) {
    const scaled = timesTenTo(size, -power).times(new Fraction(1n, denominator));
    let digits = scaled.numerator / scaled.denominator;
    if (`${digits}`.length > precision) continue;
    const excess = 2n * (scaled.numerator % scaled.denominator) - scaled.denominator;
    if (excess > 0n || (excess === 0n && digits % 2n)) digits++;
    for (; digits && digits % 10n === 0n; power++) digits /= 10n;
    return { digits: numerator < 0n ? -digits : digits, power: digits ? power : 0 };
  }
}

/** A value as the pictures print it (see lettering.py). A rounded one starts with ≈. */
export function numberText(value, decimals) {
  if (value === ZERO || value === ONE) return `${value.numerator}`;
  const fraction = toFraction(value);
  const whole = magnitude(fraction.numerator) / fraction.denominator;
  const wholeDigits = whole > 0n && whole < 10n ** 12n ? `${whole}`.length : 0;
  const { digits, power } = rounded(fraction, Math.max(1, decimals + wholeDigits));
  const exact = !isFloat(value) && sameValue(timesTenTo(digits, power), fraction);
  const ratio = `${fraction.numerator}/${fraction.denominator}`;
  const endless = !isFloat(value) && ratio.length <= 12 && 10n ** 40n % fraction.denominator;
  if (endless) return withMinus(ratio);
  return withMinus(exact ? decimalText(digits, power, -10) : `≈${decimalText(digits, power, -5)}`);
}

export function withMinus(number) {
  return `${number}`.replaceAll("-", "−");
}

function decimalText(digits, power, tooSmall) {
  const [sign, text] = [digits < 0n ? "-" : "", `${magnitude(digits)}`];
  const exponent = text.length + power - 1;
  if (exponent <= tooSmall || exponent >= 12) {
    return `${sign}${text[0]}${text.length > 1 ? "." : ""}${text.slice(1)}e${exponent}`;
  }
  if (power >= 0) return sign + text + "0".repeat(power);
  const padded = text.padStart(1 - power, "0");
  return `${sign}${padded.slice(0, power)}.${padded.slice(power)}`;
}

/** `x = 1`, or `x ≈ 0.33` for a rounded number. */
export function equation(left, number) {
  return number.startsWith("≈") ? `${left} ≈ ${number.slice(1)}` : `${left} = ${number}`;
}

/** The opposite of a number that is spelled as text, in the same spelling. */
export function negatedText(text) {
  if (parseNumber(text).sign === 0) return "0";
  return text.startsWith("-") ? text.slice(1) : `-${text}`;
}
