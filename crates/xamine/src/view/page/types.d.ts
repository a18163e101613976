// The JSON of the view's routes.

export type Ref = string;
export type Access = "read" | "input" | "mutate";
export type Sides = [left: number, top: number, right: number, bottom: number];
export type Row = [ref: Ref, depth: number, line: string];

export interface Point {
  x: number;
  y: number;
}
export interface Rect extends Point {
  width: number;
  height: number;
}
export interface Spot {
  window: Ref;
  point: Point;
}
export interface Region {
  window: Ref;
  bounds: Rect;
}

export interface Status {
  session: string;
  framework: string;
  access: Access;
  trouble: string[];
  outlineTrouble: string | null;
}
export interface AppWindow {
  ref: Ref;
  title: string;
  isBlocked: boolean;
  bounds: Rect;
  picture: string | null;
}
export interface Splice {
  head: number;
  rows: Row[];
  tail: number;
}
export interface Problem {
  severity: string;
  rule: string;
  ref: Ref | null;
  label: string;
  message: string;
  source: string | null;
  count: number;
}
export interface Activity {
  unixMillis: number;
  actor: "agent" | "person";
  command: string;
  lines: string[];
  failed: boolean;
  changesApp: boolean;
}
export interface Note {
  number: number;
  text: string;
  elements: { brief: string }[];
  region: Rect | null;
  isRead: boolean;
}
export interface Update {
  version: number;
  status: Status | null;
  windows: AppWindow[] | null;
  outline: Splice | null;
  problems: Problem[] | null;
  activity: Activity[];
  notes: Note[] | null;
}

export interface BoxModel {
  ref: Ref;
  window: Ref;
  label: string;
  bounds: Rect;
  margin: Sides;
  border: Sides;
  padding: Sides;
}
export interface Excerpt {
  location: string;
  line: number;
  firstLine: number;
  lines: string[];
}
export interface Property {
  name: string;
  typeName: string;
  value: string | null;
  valueSource: string;
  isReadOnly: boolean;
  isRedacted: boolean;
  takesText: boolean;
  binding?: { kind?: string; path: string; error?: string };
  error?: string;
}
export interface Details {
  box: BoxModel;
  line: string;
  selector: string | null;
  path: { ref: Ref; label: string }[];
  dataContext: string | null;
  properties: Property[];
  bindings: string[];
  causes: string[];
  source: Excerpt | null;
  sourceNote: string | null;
}
export interface Contender {
  outcome: string;
  owner: string;
  value: string;
  source: Excerpt | null;
}
export interface Field {
  ref: Ref;
  window: Ref;
  bounds: Rect;
  value: string;
  isSecret: boolean;
}
export type Gesture =
  | { kind: "click"; spot: Spot; button: "left" | "middle" | "right"; double: boolean; modifiers: string | null }
  | { kind: "drag"; from: Spot; to: Spot }
  | { kind: "wheel"; spot: Spot; notches: Point }
  | { kind: "press"; keys: string }
  | { kind: "fill"; ref: Ref; text: string };

/** Each route's request and reply. */
export interface Routes {
  updates: [{ after: number }, Update];
  locate: [Spot, BoxModel];
  box: [{ ref: Ref }, BoxModel];
  element: [{ ref: Ref; defaults: boolean }, Details];
  why: [{ ref: Ref; property: string }, { contenders: Contender[]; notes: string[] }];
  find: [{ selector: string }, { refs: Ref[]; total: number; suggestion: string | null }];
  note: [{ text: string; refs: Ref[]; region: Region | null }, number];
  field: [{ spot: Spot | null }, Field | null];
  act: [Gesture, null];
  set: [{ ref: Ref; property: string; value: string }, null];
  reset: [{ change: string }, null];
  changes: [null, { changes: { id: string; lines: string[] }[]; diff: string }];
}
