// Colours for IR, assembly and JSON. Each is a list of patterns, and the first that matches wins.
import { StreamLanguage } from "@codemirror/language";

type Rule = [pattern: RegExp, token: string | null, where?: "lineStart"];

function language(rules: Rule[], comment?: string): StreamLanguage<unknown> {
  return StreamLanguage.define({
    languageData: { commentTokens: { line: comment } },
    token(stream) {
      if (stream.eatSpace()) return null;
      const startsLine = stream.column() === stream.indentation();
      for (const [pattern, token, where] of rules) {
        if ((startsLine || where === undefined) && stream.match(pattern)) return token;
      }
      stream.next();
      return "punctuation";
    },
  });
}

const COMMENT: Rule = [/^;.*/, "comment"];
const LABEL: Rule = [/^("[^"]*"|[-\w.$]+):(?=\s|$)/, "labelName", "lineStart"];
const STRING: Rule = [/^"[^"]*"?/, "string"];
const NUMBER: Rule = [/^-?(0x[\dA-Z]+|\d+(\.\d*)?(e[-+]?\d+)?)/i, "number"];
const WORD: Rule = [/^[\w.$]+/, null];

const KEYWORDS = `define declare target attributes global constant alias type call ret br switch unreachable phi select
  f?neg f?add f?sub f?mul [fsu]div [fsu]rem shl [la]shr and or xor [if]cmp alloca load store fence cmpxchg atomicrmw
  getelementptr ptradd (fp)?trunc (fp|[sz])ext fpto[su]i [su]itofp ptrtoint inttoptr bitcast addrspacecast freeze
  (extract|insert)(element|value) shufflevector intrinsic jump branch return`;

export const IR = language(
  [
    COMMENT,
    LABEL,
    [/^%("[^"]*"?|[-\w.$]+)/, "variableName"],
    [/^@("[^"]*"?|[-\w.$]+)/, "className"],
    [/^[!#][-\w.$]*/, "meta"],
    STRING,
    NUMBER,
    [/^(true|false|null|undef|poison|zeroinitializer)\b/, "number"],
    [/^(i\d+|half|bfloat|float|double|ptr|void|label|token|metadata|addrspace|x)\b/, "typeName"],
    [new RegExp(`^(${KEYWORDS.split(/\s+/).join("|")})\\b(?!\\.)`), "keyword"],
    [/^[sv]_\w+/, "keyword"],
    WORD,
  ],
  ";",
);

export const ASSEMBLY = language([
  COMMENT,
  LABEL,
  [/^\.\w+/, "meta", "lineStart"],
  [/^\.L[\w$]+/, "labelName"],
  [/^s_(wait|nop|delay_alu|clause).*/, "meta", "lineStart"],
  [/^s_\w+/, "namespace", "lineStart"],
  [/^v_\w+/, "keyword"],
  [/^[a-z]\w+/, "className", "lineStart"],
  [/^([vas](\d+(\.[lh])?\b|\[\d+:\d+\])|(vcc|exec)(_lo|_hi)?\b|m0\b)/, "variableName"],
  STRING,
  NUMBER,
  WORD,
]);

export const JSON_TEXT = language([[/^"[^"]*"(?=\s*:)/, "keyword"], STRING, NUMBER, [/^\w+/, "number"]]);
