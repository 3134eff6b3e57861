package reenact.sandbox.shadows;

import java.util.List;
import java.util.Set;

/** Where the sandbox departs from Robolectric's choice of shadows. */
public final class ShadowChoices {
  /** The sandbox's own shadows. Each replaces one of Robolectric's. */
  public static final List<Class<?>> OWN =
      List.of(
          SandboxActivityTaskManager.class,
          SandboxActivityThread.class,
          SandboxCamera.class,
          SandboxContextImpl.class,
          SandboxDexFile.class,
          SandboxLauncherApps.class,
          SandboxLoadedApk.class,
          SandboxResourcesImpl.class,
          SandboxService.class,
          SandboxWebView.class);

  /**
   * Classes that run Android's own code. Their shadows suit unit tests, but would make an app keep
   * or lose state differently than on a device.
   */
  public static final Set<String> REAL =
      Set.of(
          "android.animation.ValueAnimator",
          "android.app.Activity",
          "android.app.ActivityGroup",
          "android.app.AlertDialog",
          "android.app.DatePickerDialog",
          "android.app.Dialog",
          "android.app.Instrumentation",
          "android.app.IntentService",
          "android.app.ProgressDialog",
          "android.app.TabActivity",
          "android.app.TimePickerDialog",
          "android.content.AsyncQueryHandler",
          "android.database.CursorWrapper",
          "android.os.CountDownTimer",
          "android.os.Messenger",
          "android.os.ResultReceiver",
          "android.preference.Preference",
          "android.text.TextUtils",
          "android.text.method.LinkMovementMethod",
          "android.view.GestureDetector",
          "android.view.ScaleGestureDetector",
          "android.view.View",
          "android.view.ViewGroup",
          "android.view.Window",
          "android.view.accessibility.AccessibilityNodeInfo",
          "android.widget.AbsListView",
          "android.widget.AbsSpinner",
          "android.widget.AdapterView",
          "android.widget.ArrayAdapter",
          "android.widget.BaseAdapter",
          "android.widget.CompoundButton",
          "android.widget.Filter",
          "android.widget.LinearLayout",
          "android.widget.ListPopupWindow",
          "android.widget.ListView",
          "android.widget.NumberPicker",
          "android.widget.PopupMenu",
          "android.widget.PopupWindow",
          "android.widget.ScrollView",
          "android.widget.SeekBar",
          "android.widget.TabHost",
          "android.widget.TabHost$TabSpec",
          "android.widget.TabWidget",
          "android.widget.TextView",
          "android.widget.ViewAnimator",
          "com.android.internal.app.AlertController",
          "com.android.internal.policy.PhoneWindow");

  private ShadowChoices() {}
}
