// It is only compiled: the types must allow the first part, and refuse each line of the second.

import { RequestError, picture, puzzles, reply, review, solve, stats } from "linesum";

const answer = await solve(
  { game: "connect4", after: "4453", all_moves: true },
  { signal: AbortSignal.timeout(1000), onProgress: ({ nodes }) => nodes.toFixed() },
);
export const scores: (number | null)[] | undefined = answer.scores;
export const svg: string = (await picture(await review({ after: ["b2", 0] }))).svg;
export const total: number | undefined = (await stats()).positions?.total;
export const name: string = (await puzzles({ plies: "3..5" })).puzzles[0].best.name;
export const needs = (error: unknown) => error instanceof RequestError && error.needs;

// @ts-expect-error There is no such rule.
solve({ rules: ["sideways"] });
// @ts-expect-error A finished game has no reply.
(await reply()).name;
// @ts-expect-error Puzzles need a length.
puzzles({});
