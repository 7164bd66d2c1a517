// The f1spec specification 1.0 in JavaScript, with no dependencies. Check it with
//
//     f1spec check --command "node docs/examples/f1.mjs" --suite all
//
// To check your own code, keep Fraction, Refusal and the last section, "The protocol", and point
// FUNCTIONS at your functions. They may return ordinary floats. Names like AVG-MACRO are clauses.

import { createInterface } from "node:readline";

// Exact numbers (ROUND-EXACT)

class Fraction {
  constructor(top, bottom = 1n) {
    let [a, b] = [top < 0n ? -top : top, bottom];
    while (b > 0n) [a, b] = [b, a % b];
    this.top = top / a;
    this.bottom = bottom / a;
  }
  plus(x) {
    return new Fraction(this.top * x.bottom + x.top * this.bottom, this.bottom * x.bottom);
  }
  times(x) {
    return new Fraction(this.top * x.top, this.bottom * x.bottom);
  }
  over(x) {
    return new Fraction(this.top * x.bottom, this.bottom * x.top);
  }
}

const ZERO = new Fraction(0n);
const ONE = new Fraction(1n);
const sum = (terms) => terms.reduce((total, term) => total.plus(term), ZERO);

/** The exact value of a finite number or a boolean; undefined for anything else. */
function exact(value) {
  if (value instanceof Fraction) return value;
  if (typeof value === "boolean") return value ? ONE : ZERO;
  if (!Number.isFinite(value)) return undefined;
  let bottom = 1n;
  for (; !Number.isInteger(value); value *= 2) bottom *= 2n; // Doubling never rounds.
  return new Fraction(BigInt(value), bottom);
}

/** The value of a whole number, as a BigInt; undefined for anything else. */
function whole(value) {
  const x = exact(value);
  return x?.bottom === 1n ? x.top : undefined;
}

// Reading the input

class Refusal extends Error {}

function need(condition, message) {
  if (!condition) throw new Refusal(message);
}

function readLabel(value) {
  const label = typeof value === "string" ? value : whole(value);
  need(label !== undefined, "INPUT-LABEL: a label is an integer or a string");
  return label;
}

function needOneKind(labels) {
  const kinds = new Set(labels.map((label) => typeof label));
  need(kinds.size <= 1, "INPUT-KIND: strings and numbers do not mix");
}

/** Read y_true or y_pred as one Set of labels for each row. Only a matrix has columns. */
function readSide(rows) {
  need(Array.isArray(rows), "INPUT-PAIRING: the input is an array of rows");
  need(rows.length > 0, "INPUT-EMPTY: there are no rows");
  if (rows.every((row) => row instanceof Set)) {
    return { form: "label sets", sets: rows.map((row) => new Set([...row].map(readLabel))) };
  }
  if (!rows.every(Array.isArray)) {
    return { form: "1-D", sets: rows.map((value) => new Set([readLabel(value)])) };
  }
  const width = rows[0].length;
  need(width > 0 && rows.every((row) => row.length === width), "INPUT-MATRIX: bad row length");
  if (width === 1) return { form: "1-D", sets: rows.map(([value]) => new Set([readLabel(value)])) };
  const columns = rows[0].map((_, j) => BigInt(j));
  const sets = rows.map((row) => {
    const cells = row.map(whole);
    need(cells.every((x) => x === 0n || x === 1n), "INPUT-MATRIX: use 0 and 1, or pass sets");
    return new Set(columns.filter((_, j) => cells[j] === 1n));
  });
  return { form: "matrix", sets, columns };
}

function readWeights(values, n) {
  if (values === null) return Array(n).fill(ONE);
  need(Array.isArray(values) && values.length === n, "WEIGHT-VALID: give one weight for each row");
  const weights = values.map(exact);
  need(weights.every((w) => w?.top >= 0n), "WEIGHT-VALID: weights are finite and not negative");
  need(weights.some((w) => w.top > 0n), "WEIGHT-VALID: no weight is positive");
  return weights;
}

function readData({ y_true, y_pred, sample_weight = null }) {
  const { form, sets, columns } = readSide(y_true);
  const other = readSide(y_pred);
  need(form === other.form, "INPUT-PAIRING: the forms differ");
  need(sets.length === other.sets.length, "INPUT-PAIRING: the numbers of rows differ");
  need(columns?.length === other.columns?.length, "INPUT-PAIRING: the widths differ");
  const weights = readWeights(sample_weight, sets.length);
  const rows = sets.map((truth, i) => ({ truth, predicted: other.sets[i], weight: weights[i] }));
  const seen = new Set();
  for (const set of [...sets, ...other.sets]) set.forEach((label) => seen.add(label));
  const present = [...seen];
  needOneKind(present);
  return { form, rows, columns, present };
}

/** Integers by value, strings by code point. The default sort() does neither. */
function ascending(a, b) {
  if (typeof a === "bigint") return Number(a - b);
  const [x, y] = [a, b].map((text) => Array.from(text, (c) => c.codePointAt(0)));
  const i = x.findIndex((point, j) => point !== y[j]);
  return i < 0 ? x.length - y.length : x[i] - (y[i] ?? -1);
}

function scoredLabels({ columns, present }, values = null) {
  if (values === null) {
    need(columns || present.length > 0, "LABELS-DEFAULT: every set is empty");
    return columns ?? present.toSorted(ascending);
  }
  need(Array.isArray(values) && values.length > 0, "LABELS-VALID: give an array of labels");
  const labels = values.map(readLabel);
  needOneKind([...present, ...labels]);
  need(new Set(labels).size === labels.length, "LABELS-VALID: a label is repeated");
  need(!columns || labels.every((l) => columns.includes(l)), "LABELS-VALID: no such column");
  return labels;
}

function positiveLabel({ form, present }, value) {
  const label = readLabel(value);
  needOneKind([...present, label]);
  need(form === "1-D", "AVG-BINARY: the input is multilabel");
  need(new Set([...present, label]).size <= 2, "AVG-BINARY: over two labels, with pos_label");
  return label;
}

// Counts and scores

/** Add up the weights of these rows over these labels (COUNT-LABEL, COUNT-ROW, AVG-MICRO). */
function count(rows, labels) {
  const counts = { tp: ZERO, fp: ZERO, fn: ZERO, tn: ZERO };
  for (const { truth, predicted, weight } of rows) {
    for (const l of labels) {
      const cell = truth.has(l) ? (predicted.has(l) ? "tp" : "fn") : predicted.has(l) ? "fp" : "tn";
      counts[cell] = counts[cell].plus(weight);
    }
  }
  return counts;
}

/** Each metric is an F score, where beta squared is a/b (DEF-BETA). Null means undefined. */
function score({ tp, fp, fn }, [a, b]) {
  const top = a.plus(b).times(tp);
  const bottom = sum([top, a.times(fn), b.times(fp)]);
  return bottom.top > 0n ? top.over(bottom) : null;
}

function mean(scores, weights) {
  const kept = [...scores.keys()].filter((j) => !Number.isNaN(scores[j])); // ZERO-NAN
  if (kept.length === 0) return NaN;
  const total = sum(kept.map((j) => weights[j]));
  if (total.top === 0n) return mean(scores, weights.map(() => ONE)); // AVG-NO-SUPPORT
  return sum(kept.map((j) => scores[j].times(weights[j]))).over(total);
}

// The six functions (DEF-FUNCTIONS). Each takes its arguments, and a callback for warnings.

const METRICS = ["precision", "recall", "f-score"];
const AVERAGES = ["binary", null, "micro", "macro", "weighted", "samples"];

function precisionRecallFscoreSupport(args, warn) {
  const { average = null, pos_label = 1, zero_division = "warn", beta = 1 } = args;
  const { warn_for = METRICS } = args;
  need(AVERAGES.includes(average), "INPUT-OPTIONS: unknown average");
  need(Array.isArray(warn_for) || warn_for instanceof Set, "INPUT-OPTIONS: bad warn_for");
  need([...warn_for].every((name) => METRICS.includes(name)), "INPUT-OPTIONS: unknown metric");
  need(beta === Infinity || exact(beta)?.top >= 0n, "DEF-BETA: beta is from 0 to infinity");
  const z = zero_division === "warn" ? 0 : zero_division;
  need(Number.isNaN(z) || [0n, 1n].includes(whole(z)), 'ZERO-DIVISION: use 0, 1, nan or "warn"');

  const data = readData(args);
  const binary = average === "binary";
  const labels = binary ? [positiveLabel(data, pos_label)] : scoredLabels(data, args.labels);
  if (!binary && pos_label !== null && whole(pos_label) !== 1n) warn("UserWarning");

  // Every average is a weighted mean over some sets of counts.
  let counts, weights;
  if (average === "samples") {
    need(data.form !== "1-D", "AVG-SAMPLES: the input is 1-D");
    const rows = data.rows.filter((row) => row.weight.top > 0n);
    counts = rows.map((row) => count([{ ...row, weight: ONE }], labels));
    weights = rows.map((row) => row.weight);
  } else {
    const groups = average === "micro" ? [labels] : labels.map((label) => [label]);
    counts = groups.map((group) => count(data.rows, group));
    weights = counts.map(({ tp, fn }) => (average === "macro" ? ONE : tp.plus(fn)));
  }

  const squaredBetas = {
    precision: [ZERO, ONE],
    recall: [ONE, ZERO],
    "f-score": beta === Infinity ? [ONE, ZERO] : [exact(beta).times(exact(beta)), ONE],
  };
  const results = METRICS.map((metric) => {
    const raw = counts.map((c) => score(c, squaredBetas[metric]));
    if (zero_division === "warn" && [...warn_for].includes(metric) && raw.includes(null)) {
      warn("UndefinedMetricWarning");
    }
    const scores = raw.map((s) => s ?? exact(z) ?? NaN);
    return average === null ? scores : mean(scores, weights);
  });
  return [...results, average === null ? weights : null];
}

function oneMetric(metric) {
  return (args, warn) => {
    const all = { average: "binary", ...args, warn_for: [metric] };
    return precisionRecallFscoreSupport(all, warn)[METRICS.indexOf(metric)];
  };
}

function fbetaScore(args, warn) {
  need("beta" in args, "DEF-FUNCTIONS: beta is required");
  return oneMetric("f-score")(args, warn);
}

function multilabelConfusionMatrix(args) {
  const { samplewise = false } = args;
  need(typeof samplewise === "boolean", "INPUT-OPTIONS: samplewise is true or false");
  const data = readData(args);
  const labels = scoredLabels(data, args.labels);
  need(!samplewise || data.form !== "1-D", "COUNT-MATRIX: the input is 1-D");
  const counts = samplewise
    ? data.rows.map((row) => count([row], labels))
    : labels.map((label) => count(data.rows, [label]));
  return counts.map(({ tp, fp, fn, tn }) => [[tn, fp], [fn, tp]]);
}

// The protocol (spec/protocol.md)

const FUNCTIONS = {
  precision_score: oneMetric("precision"),
  recall_score: oneMetric("recall"),
  f1_score: oneMetric("f-score"),
  fbeta_score: fbetaScore,
  precision_recall_fscore_support: precisionRecallFscoreSupport,
  multilabel_confusion_matrix: multilabelConfusionMatrix,
};

const HANDSHAKE = {
  protocol: 1,
  name: "f1.mjs",
  versions: { "f1.mjs": "1.0", node: process.versions.node },
  // A program that offers less says so here: {functions: ["f1_score"], forms: ["1-D"]}.
  // A faster one raises max_rows, and is then sent longer input.
  capabilities: { max_rows: 100_000 },
};

const NOT_FINITE = { nan: NaN, inf: Infinity, "-inf": -Infinity };

/** A reviver for JSON.parse (PROTOCOL-VALUES, PROTOCOL-RUNS). */
function decode(_key, value) {
  if (value?.set) return new Set(value.set);
  if (value?.runs) return value.runs.flatMap(([row, times]) => Array(times).fill(row));
  if (!value?.number) return value;
  return NOT_FINITE[value.number] ?? new Fraction(...value.number.split("/").map(BigInt));
}

/** A replacer for JSON.stringify, which would otherwise write nan and infinity as null. */
function encode(_key, value) {
  if (value instanceof Fraction) return { number: `${value.top}/${value.bottom}` };
  const word = Object.keys(NOT_FINITE).find((key) => Object.is(NOT_FINITE[key], value));
  return word ? { number: word } : value;
}

function answer({ id, function: name, arguments: args }) {
  const warnings = [];
  try {
    const result = FUNCTIONS[name](args, (warning) => warnings.push(warning));
    return { id, result, warnings };
  } catch (error) {
    return { id, [error instanceof Refusal ? "refusal" : "error"]: error.message };
  }
}

let greeted = false;
for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
  const reply = greeted ? answer(JSON.parse(line, decode)) : HANDSHAKE;
  console.log(JSON.stringify(reply, encode));
  greeted = true;
}
