// Gives each .mmd file in the working directory to Mermaid's own parser, and checks that awkward.mmd has a state
// for every line of names.txt. Mermaid and jsdom must be installed in that directory.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const installed = createRequire(`${process.cwd()}/`);
const { window } = new (installed("jsdom").JSDOM)("");
Object.assign(globalThis, { window, document: window.document });
const { default: mermaid } = await import(pathToFileURL(installed.resolve("mermaid")));
mermaid.initialize({});

/** A label as a browser shows it. The parser holds entities behind these placeholders until it draws. */
function shown(label) {
    const element = window.document.createElement("span");
    element.innerHTML = label.replaceAll("\uFB02\xB0\xB0", "&#").replaceAll("\uFB02\xB0", "&").replaceAll("\xB6\xDF", ";");
    return element.textContent;
}

async function labelsOf(file) {
    const diagram = await mermaid.mermaidAPI.getDiagramFromText(readFileSync(file, "utf8"));
    return diagram.db.getData().nodes.map((node) => shown(String(node.label ?? "")));
}

for (const file of readdirSync(".").filter((name) => name.endsWith(".mmd"))) {
    console.log(`${file}: ${(await labelsOf(file)).length} nodes`);
}
const labels = await labelsOf("awkward.mmd");
for (const name of readFileSync("names.txt", "utf8").split("\n").slice(0, -1)) {
    if (!labels.includes(name)) throw new Error(`Mermaid does not show the name: ${name}`);
}
