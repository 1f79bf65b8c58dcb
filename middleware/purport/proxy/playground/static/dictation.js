// Speech to text, where the browser has it.

import { $, toast } from "./dom.js";

const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
const CAUSES = {
  "not-allowed": "Allow the microphone for this page to dictate.",
  "audio-capture": "No microphone was found.",
  "no-speech": "Nothing was heard.",
  network: "The browser cannot reach its speech service.",
};

export function setUpDictation(heard) {
  if (!Recognition) return;
  const button = $("dictate");
  const recognition = Object.assign(new Recognition(), { interimResults: true, lang: navigator.language });
  recognition.onresult = ({ results }) => heard(Array.from(results, ([best]) => best.transcript).join(""));
  recognition.onerror = ({ error }) => toast(CAUSES[error] ?? "Dictation stopped.");
  recognition.onend = () => (button.ariaPressed = "false");
  button.hidden = false;
  button.onclick = () => {
    if (button.ariaPressed === "true") return recognition.stop();
    button.ariaPressed = "true";
    recognition.start();
  };
}
