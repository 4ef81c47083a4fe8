// Replaces the Python source in each zip file of the current folder with bytecode. Only Pyodide's own Python can write
// bytecode that it will accept. Compiling in the browser would take most of the time of every start.
//
//     node compile.mjs PYODIDE_FOLDER

import { join } from "node:path";
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL(join(process.argv[2], "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/archives", process.cwd());
pyodide.runPython(`
import importlib.util, io, marshal, pathlib, zipfile

HEADER = importlib.util.MAGIC_NUMBER + bytes(12)  # the rest would describe a source file, and there is none

for path in pathlib.Path("/archives").glob("*.zip"):
    compiled = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as before, zipfile.ZipFile(compiled, "w") as after:
        for name in before.namelist():
            data = before.read(name)
            if name.endswith(".py"):
                name, data = name + "c", HEADER + marshal.dumps(compile(data, name, "exec", dont_inherit=True))
            after.writestr(name, data)
    path.write_bytes(compiled.getvalue())
`);
