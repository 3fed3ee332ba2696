// Files that are dropped on the page, or chosen with its Open button.
import { byId } from "./dom.ts";

export type OpenedFile =
  { kind: "source" | "launch"; name: string; text: string } | { kind: "binary"; name: string; bytes: Uint8Array };

const MAX_BYTES = 32 << 20;

async function read(file: File): Promise<OpenedFile> {
  const { name } = file;
  if (file.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES >> 20} MiB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  // Bitcode and ELF both have a zero early on.
  if (bytes.subarray(0, 64).includes(0)) return { kind: "binary", name, bytes };
  return { kind: /\.json$/i.test(name) ? "launch" : "source", name, text: new TextDecoder().decode(bytes) };
}

export function acceptFiles(onFiles: (files: OpenedFile[]) => void, onFailure: (message: string) => void): void {
  const open = async (files: File[]): Promise<void> => {
    const opened: OpenedFile[] = [];
    for (const file of files) {
      try {
        opened.push(await read(file));
      } catch (error) {
        onFailure(`Can't open ${file.name}: ${(error as Error).message}`);
      }
    }
    if (opened.length > 0) onFiles(opened);
  };
  const chooser = byId<HTMLInputElement>("files");
  byId("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    void open([...chooser.files!]);
    chooser.value = "";
  });

  const overlay = byId("drop");
  // Capturing keeps the editors from pasting the file.
  const onDrag = (type: "dragover" | "drop", action: (transfer: DataTransfer) => void): void => {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      overlay.hidden = type === "drop";
      action(event.dataTransfer);
    };
    window.addEventListener(type, listener, { capture: true });
  };
  onDrag("dragover", (transfer) => {
    transfer.dropEffect = "copy";
  });
  onDrag("drop", ({ files }) => void open([...files]));
  overlay.addEventListener("dragleave", () => {
    overlay.hidden = true;
  });
}
