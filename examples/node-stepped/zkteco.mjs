// Just enough of the ZKTeco protocol to read a log over TCP, from a terminal with no comm key.
import net from "node:net";

const [READ_USERS, READ_LOG, COUNTS, CONNECT, EXIT, ANNOUNCE, DATA, OK] = [9, 13, 50, 1000, 1001, 1500, 1501, 2000];
const DIRECTIONS = { 0: "in", 1: "out" };

async function* packets(socket) {
  let pending = Buffer.alloc(0);
  for await (const chunk of socket) {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= 8 && pending.length >= 8 + pending.readUInt32LE(4)) {
      const end = 8 + pending.readUInt32LE(4);
      yield { code: pending.readUInt16LE(8), session: pending.readUInt16LE(12), data: pending.subarray(16, end) };
      pending = pending.subarray(end);
    }
  }
}

function dial({ host, port }) {
  const socket = net.connect({ host, port, timeout: 1000 });
  socket.on("timeout", () => socket.destroy(new Error("the terminal does not answer")));
  const incoming = packets(socket);
  let [session, number] = [0, 0];

  // Returns the answer's data, put together if it comes in pieces.
  async function ask(code) {
    const request = Buffer.from("5050827d08000000".padEnd(32, "0"), "hex");
    const checksum = 0xffff - ((code + session + ++number) % 0xffff);
    [code, checksum, session, number].forEach((word, index) => request.writeUInt16LE(word, 8 + 2 * index));
    socket.write(request);
    const pieces = [];
    for (let inBurst = false; ; ) {
      const { value: answer } = await incoming.next();
      if (![ANNOUNCE, DATA, OK].includes(answer?.code)) throw new Error(`request ${code} failed`);
      if (code === CONNECT) session = answer.session;
      if (answer.code === ANNOUNCE) inBurst = true;
      else pieces.push(answer.data);
      if (!inBurst || answer.code === OK) return Buffer.concat(pieces);
    }
  }
  return { ask, close: () => socket.destroy() };
}

// Null for a date that does not exist.
function decodeTime(packed) {
  const days = Math.floor(packed / 86400);
  const day = (days % 31) + 1;
  const date = new Date(Date.UTC(2000 + Math.floor(days / 372), Math.floor(days / 31) % 12, day, 0, 0, packed % 86400));
  return date.getUTCDate() === day ? date.toISOString().slice(0, 19).replace("T", " ") : null;
}

function* rows(table, size) {
  for (let start = 4; start < table.length; start += size) yield table.subarray(start, start + size);
}

function decodeRecord(record, usersBySlot) {
  const [user, timeAt, stateAt] =
    record.length >= 40 ? [record.toString("utf8", 2, 26).split("\0")[0], 27, 31]
    : record.length === 16 ? [record.readUInt32LE(0), 4, 9]
    : [usersBySlot.get(record.readUInt16LE(0)), 3, 7];
  return { user, time: decodeTime(record.readUInt32LE(timeAt)), direction: DIRECTIONS[record[stateAt]] ?? "none" };
}

export async function readLog(terminal) {
  const { ask, close } = dial(terminal);
  const countRecords = async () => (await ask(COUNTS)).readUInt32LE(32);
  try {
    await ask(CONNECT);
    const count = await countRecords();
    if (count === 0) return [];
    const table = await ask(READ_LOG);
    const size = (table.length - 4) / count;
    if (![8, 16, 40, 49].includes(size) || count !== (await countRecords())) throw new Error("the log changed");
    const users = size === 8 ? [...rows(await ask(READ_USERS), 28)] : [];
    const usersBySlot = new Map(users.map((user) => [user.readUInt16LE(0), user.readUInt32LE(24)]));
    await ask(EXIT);
    return [...rows(table, size)].map((record) => decodeRecord(record, usersBySlot)).filter((punch) => punch.time);
  } finally {
    close();
  }
}
