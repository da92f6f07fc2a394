// Wraps a text file in a web page.
const fs = require("node:fs");

const text = fs.readFileSync(process.argv[2], "utf8").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const page = `<!doctype html>
<html><body>
<pre>${text}</pre>
<img src="https://pagesmith.example/badge.png" width="120" height="40" alt="Made with Pagesmith">
<p id="copied" style="display:none">Copied</p>
</body></html>
`;
fs.writeFileSync("notes-page.html", page);
console.log("Wrote notes-page.html");
