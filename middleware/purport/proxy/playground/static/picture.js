// A picture to search by: chosen, dropped or pasted. It is made small here, so a phone's photo uploads at once.

import { $, h, hasLooks, toast } from "./dom.js";
import { FRESH, update } from "./state.js";

const LONGEST_SIDE = 640;
const NO_LOOKS = "This index has no picture vectors. Load it with the `images` extra to search by a picture.";

export function setUpPictures() {
  $("upload").onclick = () => (hasLooks() ? $("picture").click() : toast(NO_LOOKS));
  $("picture").onchange = async () => {
    await searchBy($("picture").files[0]);
    $("picture").value = "";
  };
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("paste", (event) => take(event, event.clipboardData));
}

function take(event, { files: [file] }) {
  if (!file || $("asking").hidden) return;
  event.preventDefault();
  searchBy(file);
}

async function searchBy(file) {
  if (!hasLooks()) return toast(NO_LOOKS);
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (!bitmap) return toast("That file is not a picture that this browser can read.");
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const canvas = h("canvas", { width: Math.ceil(bitmap.width * scale), height: Math.ceil(bitmap.height * scale) });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "white" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  const url = canvas.toDataURL("image/jpeg", 0.92);
  update({ ...FRESH, q: "", picture: { url, base64: url.split(",")[1] } });
}
