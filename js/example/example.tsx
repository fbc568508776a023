import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import type { Values } from "./fields.js";
import { FileView } from "./file-view.js";
import { sampleFile } from "./sample.js";

function App() {
  // The count gives each choice a fresh form, even that of the same file.
  const [{ files, count }, setChosen] = useState({ files: [] as File[], count: 0 });
  // The question outlasts a file, which may be mended and chosen again.
  const [typed, setTyped] = useState<Values>({});
  const choose = (picked: Iterable<File> = []) => {
    const files = [...picked];
    if (files.length > 0) setChosen({ files, count: count + 1 });
  };
  // The whole window takes a drop, since a near miss would have the browser leave the page.
  useEffect(() => {
    window.ondragover = (event) => event.preventDefault();
    window.ondrop = (event) => {
      event.preventDefault();
      choose(event.dataTransfer?.files);
    };
  });
  return (
    <>
      <section className="drop">
        <p>Drop a CSV, JSON or JUnit XML file of runs here. Each run needs two of start, end and duration.</p>
        <div className="actions">
          <input
            type="file"
            aria-label="File of runs"
            onChange={({ target }) => {
              choose(target.files ?? []);
              // Otherwise choosing the file again, once it is mended, would do nothing.
              target.value = "";
            }}
          />
          <button type="button" onClick={() => choose([sampleFile()])}>
            Use invented sample runs
          </button>
        </div>
        {files.length > 1 && <p role="alert">That was {files.length} files. Drop one at a time.</p>}
      </section>
      {files.length === 1 && files[0] && <FileView key={count} file={files[0]} typed={typed} onTyped={setTyped} />}
    </>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
