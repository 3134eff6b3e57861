import { buildApk } from '../../test/support/apk.ts';
import type { Files } from '../../test/support/files.ts';

/** An app whose screens each count taps through a chain of methods, and lose the count. */
export function generatedApp(screens: number): Promise<string> {
  const chain = Array.from({ length: 20 }, (_, n) => `void step${n}(int by) { if (by > ${-n}) step${n + 1}(by); }`).join('\n');
  const files: Files = {};
  for (let screen = 0; screen < screens; screen++) {
    files[`S${screen}Activity.java`] = `package com.generated;
      public class S${screen}Activity extends android.app.Activity implements android.view.View.OnClickListener {
        int count;
        android.widget.Button button;
        protected void onCreate(android.os.Bundle saved) {
          super.onCreate(saved);
          setContentView(button = new android.widget.Button(this));
          button.setOnClickListener(this);
        }
        public void onClick(android.view.View view) { step0(1); }
        ${chain}
        void step20(int by) { count += by; button.setText("Taps: " + count); }
      }`;
  }
  return buildApk(files);
}
