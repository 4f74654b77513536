// Behaves as the first word of its input says.
const [mood, word] = require("fs").readFileSync(0, "utf8").split(" ");
const number = Number(word);
const recurse = (depth) => (depth ? recurse(depth - 1) + 1 : 0);

if (mood === "crash") throw new Error("crash");
if (mood === "double") console.log(String(2 * number));
if (mood === "recurse") console.log(String(recurse(number)));
// Node.js has 96 MiB of its own on top of the limit, so this asks for more than it is told to.
if (mood === "allocate") console.log(new Uint8Array(Math.min(number * 1.2 * 2 ** 20, 2e9)).fill(1)[0]);
while (mood === "spin");
