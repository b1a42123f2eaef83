// Users' text as text in Markdown and in LaTeX.

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** For the middle of a line, or for a table's cell. */
export function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>|&~$#]/g, "\\$&");
}

const GREEK = {
  α: "alpha",
  β: "beta",
  γ: "gamma",
  Δ: "Delta",
  δ: "delta",
  ε: "epsilon",
  θ: "theta",
  λ: "lambda",
  μ: "mu",
  π: "pi",
  ρ: "rho",
  σ: "sigma",
  φ: "varphi",
  ω: "omega",
};
const SIGNS = { "≈": "approx", "≤": "leq", "≥": "geq", "≠": "neq", "∞": "infty", "√": "surd" };

/** What TeX would obey or misprint, and the symbols of the field that pdfLaTeX does not know. */
const LATEX: Readonly<Record<string, string>> = {
  ...Object.fromEntries([..."#$%&_"].map((sign) => [sign, `\\${sign}`])),
  // After a row's end, these would be read as its options.
  ...Object.fromEntries([..."[]*"].map((sign) => [sign, `{${sign}}`])),
  ...Object.fromEntries(
    Object.entries({ ...GREEK, ...SIGNS }).map(([sign, name]) => [sign, `$\\${name}$`]),
  ),
  // BibTeX counts even escaped braces.
  "{": "\\textbraceleft{}",
  "}": "\\textbraceright{}",
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\textasciigrave{}",
  '"': "\\texttt{\\char34}",
  "−": "$-$",
};

export function escapeLatex(text: string): string {
  return oneLine(text).replace(/[^A-Za-z\d ]/gu, (sign) => LATEX[sign] ?? sign).replace(
    /([-',])(?=\1)/g,
    "$1{}",
  );
}

/** A number as `formatNumber` wrote it, for text or for a formula. */
export function latexNumber(formatted: string): string {
  const signed = formatted.replaceAll("−", "-");
  const digits = !/[a-z]/.test(signed) ? signed : signed.replace("Infinity", "\\infty")
    .replace("NaN", "\\mathrm{NaN}").replace(/e\+?(-?\d+)$/, "\\times10^{$1}");
  return `\\ensuremath{${digits}}`;
}
