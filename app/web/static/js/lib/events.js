// Server-sent events from a POST, which `EventSource` cannot make.

import { EventSourceParserStream } from "../../vendor/eventsource-parser/stream.js";

/** Yields `[name, data]` for each event of a response whose data is JSON. */
export async function* eventsOf(response) {
  const events = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream());
  const reader = events.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    if (read.value.data) yield [read.value.event, JSON.parse(read.value.data)];
  }
}
