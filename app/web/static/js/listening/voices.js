// The browser's speech, by voices on this device alone. Any other would be sent the book's text.

// A browser lists its voices a moment after it is first asked, and one that has none never says so.
const LISTING_MS = 2000;

export const canSpeak = "speechSynthesis" in window && "Segmenter" in Intl;

const tagOf = (voice) => voice.lang.replaceAll("_", "-").toLowerCase();

/** Some languages have two codes, such as "iw" and "he". */
function languageOf(tag) {
  const code = /^[a-z]{2,3}\b/.exec(tag)?.[0] ?? "und";
  return code === "nb" ? "no" : new Intl.Locale(code).language;
}

/** Resolves to a local voice for an ISO 639 code, in the learner's own accent if there is one. Or it throws. */
export async function voiceFor(language) {
  const speaksIt = (voice) => languageOf(tagOf(voice)) === languageOf(language);
  const local = () => speechSynthesis.getVoices().filter((voice) => voice.localService && speaksIt(voice));
  if (!local().length) {
    await new Promise((resolve) => {
      speechSynthesis.addEventListener("voiceschanged", resolve, { once: true });
      setTimeout(resolve, LISTING_MS);
    });
  }
  const voices = local();
  const accents = navigator.languages.flatMap((tag) =>
    voices.filter((voice) => tagOf(voice) === tag.toLowerCase()),
  );
  const voice = voices.find((each) => each.default) ?? accents[0] ?? voices[0];
  if (voice) return voice;
  const name = new Intl.DisplayNames("en", { type: "language" }).of(language);
  throw new Error(
    `This device has no voice of its own for ${name}. Add one in its speech settings. ` +
      "Online voices are not used, since they would be sent the text.",
  );
}

/** Resolves once the words have been said. Aborting `signal` silences them, and it then never settles. */
export function say(words, { voice, rate, signal }) {
  return new Promise((resolve, reject) => {
    const utterance = Object.assign(new SpeechSynthesisUtterance(words), { voice, rate, lang: voice.lang });
    utterance.addEventListener("end", resolve, { signal });
    utterance.addEventListener("error", ({ error }) => reject(new Error(`The voice stopped: ${error}.`)), {
      signal,
    });
    signal.addEventListener("abort", () => speechSynthesis.cancel());
    speechSynthesis.speak(utterance);
  });
}
