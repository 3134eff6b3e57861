import { expect, test } from 'vitest';
import { openApp } from '../../../src/android/app/open.ts';
import { bodyOf } from '../../../src/android/flow/body.ts';
import type { Body } from '../../../src/android/flow/ir.ts';
import { AppCode } from '../../../src/android/state/code.ts';
import { localHolding, nextLocal } from '../../../src/android/state/locals.ts';
import { buildApk } from '../../support/apk.ts';

/** As D8 writes a large method: `older` moves to another register before `newer` starts. */
const SMALI = `.class public Lcom/example/MainActivity;
  .super Landroid/app/Activity;
  .method static run(Ljava/lang/Object;Ljava/util/List;)V
    .registers 4
    check-cast p0, Ljava/util/List;
    move-object v0, p1
    .local v0, "older":Ljava/util/List;
    move-object v1, p0
    .local v1, "newer":Ljava/util/List;
    return-void
  .end method`;

test('a value is named after the variable that holds it, not the next to start', async () => {
  const app = openApp([await buildApk({ 'Main.smali': SMALI })]);
  const [method] = new AppCode(app).program.type('com.example.MainActivity').methods.values();
  const cast = (bodyOf(method) as Body).nodes.find(({ kind }) => kind === 'cast')!;
  expect([localHolding, nextLocal].map((find) => find(method, cast, () => true))).toEqual(['newer', 'older']);
  app.close();
});
