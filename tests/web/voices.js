// Stands in for a device's speech, which a headless browser lacks. A sentence lasts until `finishSentence()`.

const VOICES = [
  { name: "Hosted English", lang: "en-US", localService: false, default: true },
  { name: "Local French", lang: "fr_FR", localService: true },
  { name: "Local English", lang: "en-GB", localService: true },
  { name: "Hosted German", lang: "de-DE", localService: false },
];
let listed = [];
let utterance = null;

window.SpeechSynthesisUtterance = class extends EventTarget {
  constructor(text) {
    super();
    this.text = text;
  }
};
Object.assign(speechSynthesis, {
  // As in Chromium, the first call finds none.
  getVoices() {
    if (!listed.length) {
      setTimeout(() => {
        listed = VOICES;
        speechSynthesis.dispatchEvent(new Event("voiceschanged"));
      });
    }
    return listed;
  },
  speak: (next) => (utterance = next),
  cancel() {
    utterance?.dispatchEvent(Object.assign(new Event("error"), { error: "interrupted" }));
    utterance = null;
  },
});
window.saying = () => utterance && [utterance.text, utterance.voice.name, utterance.rate];
window.finishSentence = () => {
  const finished = utterance;
  utterance = null;
  finished.dispatchEvent(new Event("end"));
};
