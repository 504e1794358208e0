// The loop that the two adapters share.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

// JSON.stringify would write an infinity as null, which means no number.
const keepInfinity = (_, value) => (value === Infinity || value === -Infinity ? String(value) : value);

export async function serve(name, npmPackage, answer) {
  const { version } = createRequire(import.meta.url)(`${npmPackage}/package.json`);
  console.log(JSON.stringify({ meta: { name, version } }));
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    let values;
    try {
      values = answer(request);
    } catch (error) {
      values = { error: String(error) };
    }
    console.log(JSON.stringify({ [request.case]: values }, keepInfinity));
  }
}

export function isPlain({ x, y, weights, offset }) {
  return !weights && !offset && ![...x.flat(), ...y].includes(null);
}
