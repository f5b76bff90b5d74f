// Just enough of the ZKTeco protocol to read a log over TCP.
import net from "node:net";

const [READ_USERS, READ_LOG, COUNTS, CONNECT, EXIT, AUTH] = [9, 13, 50, 1000, 1001, 1102];
const [ANNOUNCE, DATA, OK, UNAUTHORISED] = [1500, 1501, 2000, 2005];
const USER_TABLE = 5;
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

// The comm key with its bits reversed, mixed with the session, as two 16-bit words.
function scramble(key, session) {
  const mixed = parseInt([...Number(key).toString(2).padStart(32, "0")].reverse().join(""), 2) + session;
  return [(mixed >>> 16) ^ 0x4f53, (mixed & 0xff00) ^ 0x4b00];
}

function dial({ host, port, password }) {
  const socket = net.connect({ host, port, timeout: 1000 });
  socket.on("timeout", () => socket.destroy(new Error("the terminal does not answer")));
  const incoming = packets(socket);
  let [session, number] = [0, 0];

  // Returns the answer's data, put together if it comes in pieces.
  async function ask(code, ...argument) {
    const checksum = 0xffff - (argument.reduce((sum, word) => sum + word, code + session + ++number) % 0xffff);
    const words = [0x5050, 0x7d82, 8 + 2 * argument.length, 0, code, checksum, session, number, ...argument];
    socket.write(new Uint8Array(Uint16Array.from(words).buffer));
    const pieces = [];
    for (let inBurst = false; ; ) {
      const { value: answer } = await incoming.next();
      if (code === CONNECT) session = answer?.session;
      if (code === CONNECT && answer?.code === UNAUTHORISED) return ask(AUTH, ...scramble(password, session));
      if (![ANNOUNCE, DATA, OK].includes(answer?.code)) throw new Error(`request ${code} failed`);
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
    : record.length === 16 ? [record.readUInt32LE(0), 4, 8]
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
    const users = size === 8 ? [...rows(await ask(READ_USERS, USER_TABLE), 28)] : [];
    const usersBySlot = new Map(users.map((user) => [user.readUInt16LE(0), user.readUInt32LE(24)]));
    await ask(EXIT);
    return [...rows(table, size)].map((record) => decodeRecord(record, usersBySlot)).filter((punch) => punch.time);
  } finally {
    close();
  }
}
