import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../../src/android/reproduce/sandbox/digest.ts';
import { buildFolderOnce } from '../../../src/base/cache.ts';
import { type Opcode, OPCODES } from '../../../src/formats/dex/opcodes.ts';
import { tool } from '../../support/android-tools.ts';
import { toolsFolder } from '../../support/tools.ts';

const BOOTSTRAP_ARGUMENTS = 'Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;';
const BOOTSTRAP = `LAll;->boot(${BOOTSTRAP_ARGUMENTS})V`;
const LAMBDA = `call_site_0("run", ()Ljava/lang/Runnable;, ()V, invoke-static@LAll;->empty()V, ()V)@${BOOTSTRAP}`;

function referenceFor({ name, family }: Opcode): string {
  if (family === 'const-string') return '"caf\\u00e9 \\u20ac \\u0000"';
  if (family === 'invoke') return 'LAll;->call(IJ)V';
  if (family === 'invoke-custom') return LAMBDA;
  if (family === 'const-method') return name.endsWith('type') ? '(I)V' : 'invoke-static@LAll;->empty()V';
  return /^[is](get|put)$/.test(family) ? 'LAll;->number:I' : '[I';
}

function operandsFor(opcode: Opcode): string {
  const { name, format } = opcode;
  const reference = referenceFor(opcode);
  const wide = name.includes('wide');
  return {
    '10x': '',
    '12x': 'v1, v14',
    '11n': 'v3, -0x7',
    '11x': 'v200',
    '10t': ':start',
    '20t': ':start',
    '30t': ':end',
    '22x': 'v200, v300',
    '32x': 'v300, v301',
    '21t': 'v200, :start',
    '22t': 'v1, v14, :end',
    '21s': 'v200, -0x1234',
    '21h': wide ? 'v200, -0x4000000000000000L' : 'v200, -0x40000000',
    '21c': `v200, ${reference}`,
    '31c': `v200, ${reference}`,
    '22c': `v1, v14, ${reference}`,
    '23x': 'v200, v100, v250',
    '22b': 'v200, v100, -0x7f',
    '22s': 'v1, v14, -0x1234',
    '31i': 'v200, -0x12345678',
    '31t': `v200, :${name}`,
    '35c': `{v1, v2, v13, v4, v15}, ${reference}`,
    '3rc': `{v300 .. v303}, ${reference}`,
    '45cc': `{v1, v2}, ${reference}, (I)V`,
    '4rcc': `{v300 .. v301}, ${reference}, (I)V`,
    '51l': 'v200, -0x123456789abL',
  }[format];
}

const INSTRUCTIONS = OPCODES.flatMap((opcode, index) =>
  opcode ? `.line ${(index * 37) % 500}\n${opcode.name} ${operandsFor(opcode)}` : [],
);

const SOURCE = `
.class public LAll;
.super Ljava/lang/Object;
.implements Ljava/lang/Runnable;
.source "All.java"
.field static number:I = -0x1234
.field static text:Ljava/lang/String; = "caf\\u00e9 \\u20ac \\u0000"
.method static all()V
  .registers 310
  :start
  ${INSTRUCTIONS.join('\n')}
  :end
  return-void
  .catch Ljava/lang/Error; {:start .. :end} :end
  .catchall {:start .. :end} :start
  :packed-switch
  .packed-switch -0x1
    :start
    :end
  .end packed-switch
  :sparse-switch
  .sparse-switch
    -0x70000 -> :end
    0x9 -> :start
  .end sparse-switch
  :fill-array-data
  .array-data 1
    0x1 0x2 0x3
  .end array-data
.end method
`;

/** A DEX file that smali assembles from the name of each opcode. It is not meant to pass a verifier. */
export async function everyOpcode(): Promise<{ path: string; bytes: Buffer }> {
  const folder = await buildFolderOnce(join(toolsFolder, 'dex', digest([SOURCE])), async (scratch) => {
    writeFileSync(join(scratch, 'All.smali'), SOURCE);
    await tool('smali', ['assemble', '--api', '28', '-o', 'all.dex', 'All.smali'], scratch);
  });
  return { path: join(folder, 'all.dex'), bytes: readFileSync(join(folder, 'all.dex')) };
}
