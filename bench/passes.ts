// The warm library beside llc, file by file, and the time of each pass.
import { EMPTY, LLC, lessStartUp, timePeer } from "./peers.ts";
import { cell, geometricMean, heading, type Job, type Settings, sum, timeEach, wavec } from "./support.ts";

export async function benchPasses(jobs: Job[], settings: Settings): Promise<void> {
  const startUp = await timePeer(LLC, EMPTY.path, EMPTY, { runs: 9 });
  const theirs: number[] = [];
  for (const job of jobs) theirs.push(lessStartUp(await timePeer(LLC, job.path, job, settings), startUp));
  const compiles = jobs.map((job) => () => wavec.compile(job.source, { cpu: job.cpu, filetype: "obj" }));
  const ours = await timeEach(compiles, settings);

  console.log(heading("llc ms", "wavec ms", "ratio"));
  for (const [index, { name }] of jobs.entries()) {
    console.log(`${cell(theirs[index])}${cell(ours[index])}${cell(theirs[index] / ours[index])}  ${name}`);
  }
  const mean = geometricMean(theirs.map((ms, index) => ms / ours[index]).filter((ratio) => ratio > 0));
  console.log(`${cell(sum(theirs))}${cell(sum(ours))}${cell(mean)}  totals, and the geometric mean of the ratios`);

  const passTimes = new Map<string, number>();
  const time = (pass: string, ms: number): void => {
    passTimes.set(pass, (passTimes.get(pass) ?? 0) + ms / settings.runs);
  };
  for (let round = 0; round < settings.runs; round++) {
    for (const { source, cpu } of jobs) wavec.compile(source, { cpu, filetype: "obj", observer: { time } });
  }
  console.log(heading("wavec ms", "%"));
  const total = sum([...passTimes.values()]);
  for (const [pass, ms] of passTimes) console.log(`${cell(ms)}${cell((100 * ms) / total)}  ${pass}`);
}
