// One body that holds many files: a line of JSON with their names, their sizes and any options, and then their bytes.

const MANY_FILES = "application/x-exact2048-files";

export class Bundle extends Blob {
  constructor(files, options) {
    const listed = files.map((file) => ({ name: file.name.toWellFormed(), size: file.size }));
    super([JSON.stringify({ ...options, files: listed }), "\n", ...files], { type: MANY_FILES });
    this.contents = { files, options };
  }
}
