// Starts `fathom lsp`, and starts it again when its settings change.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
function start() {
  const settings = vscode.workspace.getConfiguration("fathom");
  const server = settings.get("server");
  const args = server ? ["lsp", `--server=${server}`] : ["lsp"];
  /** @type {string[]} */
  const languages = settings.get("languages", []);
  client = new LanguageClient(
    "fathom",
    "Fathom",
    { command: settings.get("path", "fathom"), args },
    {
      documentSelector: languages.map((language) => ({ scheme: "file", language })),
      initializationOptions: { arch: settings.get("arch") },
    },
  );
  return client.start();
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) await client.dispose();
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const watch = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("fathom")) await deactivate().then(start);
  });
  context.subscriptions.push(watch);
  return start();
}

module.exports = { activate, deactivate };
