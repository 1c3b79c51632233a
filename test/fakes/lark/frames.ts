// The frames of the long connection.
import protobuf from 'protobufjs'

const Frame = protobuf
  .parse(`
    syntax = "proto2";
    message Header { required string key = 1; required string value = 2; }
    message Frame {
      required uint64 SeqID = 1;
      required uint64 LogID = 2;
      required int32 service = 3;
      required int32 method = 4;
      repeated Header headers = 5;
      optional string payloadEncoding = 6;
      optional string payloadType = 7;
      optional bytes payload = 8;
      optional string LogIDNew = 9;
    }`)
  .root.lookupType('Frame')

export const SERVICE = 33
export const CONTROL = 0
const DATA = 1

export function encode(method, fields, payload) {
  const headers = Object.entries(fields).map(([key, value]) => ({ key, value: String(value) }))
  return Frame.encode({ SeqID: 0, LogID: 0, service: SERVICE, method, headers, payload }).finish()
}

export function decode(bytes) {
  const { method, service, headers, payload } = Frame.decode(bytes)
  return { method, service, payload, headers: Object.fromEntries(headers.map(({ key, value }) => [key, value])) }
}

/** Three frames out of order. The first cut is inside a character of several bytes, where there is one. */
export function framesOf(id, event) {
  const bytes = Buffer.from(JSON.stringify(event))
  const first = bytes.findIndex((byte) => byte >= 0xc0) + 1 || 10
  const cuts = [0, first, Math.ceil((first + bytes.length) / 2), bytes.length]
  return [2, 0, 1].map((seq) =>
    encode(
      DATA,
      { type: 'event', message_id: id, sum: 3, seq, trace_id: id },
      bytes.subarray(cuts[seq], cuts[seq + 1]),
    ),
  )
}
