package reenact.sandbox.platform;

import android.animation.AnimationHandler;
import android.animation.ValueAnimator;
import android.compat.Compatibility;
import android.content.type.DefaultMimeMapFactory;
import android.net.Uri;
import android.view.ThreadedRenderer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import libcore.content.type.MimeMap;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.Shadows;
import org.robolectric.android.AndroidSdkShadowMatcher;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.annotation.LooperMode;
import org.robolectric.annotation.ResourcesMode;
import org.robolectric.annotation.SQLiteMode;
import org.robolectric.config.ConfigurationRegistry;
import org.robolectric.interceptors.AndroidInterceptors;
import org.robolectric.internal.bytecode.Interceptors;
import org.robolectric.internal.bytecode.InvokeDynamicSupport;
import org.robolectric.internal.bytecode.RobolectricInternals;
import org.robolectric.internal.bytecode.ShadowInvalidator;
import org.robolectric.internal.bytecode.ShadowMap;
import org.robolectric.internal.bytecode.ShadowWrangler;
import org.robolectric.shadows.ShadowChoreographer;
import org.robolectric.shadows.ShadowLog;
import org.robolectric.shadows.ShadowMediaPlayer;
import org.robolectric.shadows.ShadowPausedLooper;
import org.robolectric.shadows.ShadowViewConfiguration;
import org.robolectric.util.PerfStatsCollector;
import org.robolectric.util.ReflectionHelpers;
import reenact.sandbox.shadows.SandboxCamera;
import reenact.sandbox.shadows.ShadowChoices;

/**
 * Starts Android's framework on Robolectric's shadows. Both are on the plain class path: the
 * framework jar is instrumented already, so Robolectric's class loader and test runner are not
 * needed, and the JVM can share their classes from an archive.
 */
public final class Framework {
  public static final int API_LEVEL = 34;

  /** Caches of constructors by class name, which would hand a new process the old one's classes. */
  private static final Map<String, String> CLASS_CACHES =
      Map.of(
          "android.app.Fragment", "sClassMap",
          "android.app.LoadedApk", "sApplications",
          "android.graphics.drawable.DrawableInflater", "CONSTRUCTOR_MAP",
          "android.preference.GenericInflater", "sConstructorMap",
          "android.transition.TransitionInflater", "sConstructors",
          "android.view.LayoutInflater", "sConstructorMap");

  private Framework() {}

  /** Makes the calling thread Android's main thread. */
  public static void boot(Path frameworkJar, Path nativeFolder) {
    System.setProperty("robolectric.areWindowsMarkedVisible", "true");
    System.setProperty("robolectric.windowManager.useRequestedSize", "true");
    System.setProperty("robolectric.allowPlatformPermissions", "true");
    PerfStatsCollector.getInstance().setEnabled(false);
    installShadows();
    ReflectionHelpers.setStaticField(RuntimeEnvironment.class, "apiLevel", API_LEVEL);
    RuntimeEnvironment.setAndroidFrameworkJarPath(frameworkJar);
    ConfigurationRegistry.instance =
        new ConfigurationRegistry(
            Map.of(
                LooperMode.Mode.class, LooperMode.Mode.PAUSED,
                GraphicsMode.Mode.class, GraphicsMode.Mode.NATIVE,
                SQLiteMode.Mode.class, SQLiteMode.Mode.NATIVE,
                ResourcesMode.Mode.class, ResourcesMode.Mode.BINARY));

    acceptOldResourceTables();
    ShadowPausedLooper.resetLoopers();
    NativeRuntime.install(nativeFolder);
    MimeMap.setDefaultSupplier(DefaultMimeMapFactory::create);
    // Uri and its builder initialize each other, and only this order works.
    Objects.requireNonNull(Uri.EMPTY);
    applyDefaults();
  }

  /** Forgets what a process of the app left in the framework's static state. */
  public static void reset() {
    new Shadows().reset();
    SandboxCamera.takeBack();
    CLASS_CACHES.forEach(
        (owner, field) ->
            ReflectionHelpers.<Map<?, ?>>getStaticField(frameworkClass(owner), field).clear());
    ReflectionHelpers.<ThreadLocal<?>>getStaticField(AnimationHandler.class, "sAnimatorHandler")
        .remove();
    // A task that is stuck would hold up those of the next process.
    ReflectionHelpers.<Collection<?>>getField(serialExecutor(), "mTasks").clear();
    ReflectionHelpers.setField(serialExecutor(), "mActive", null);
    Locale.setDefault(Locale.US);
    TimeZone.setDefault(null);
    applyDefaults();
  }

  public static Class<?> frameworkClass(String name) {
    return ReflectionHelpers.loadClass(Framework.class.getClassLoader(), name);
  }

  private static Object serialExecutor() {
    return ReflectionHelpers.getStaticField(
        frameworkClass("android.os.AsyncTask"), "SERIAL_EXECUTOR");
  }

  private static void installShadows() {
    ShadowMap shadows =
        ShadowMap.createFromShadowProviders(List.of(new Shadows()))
            .newBuilder()
            .addShadowClasses(ShadowChoices.OWN.toArray(new Class<?>[0]))
            .build();
    Interceptors interceptors = new Interceptors(AndroidInterceptors.all());
    Class<?> internals = RobolectricInternals.class;
    ReflectionHelpers.setStaticField(internals, "shadowInvalidator", new ShadowInvalidator());
    ReflectionHelpers.setStaticField(internals, "classLoader", Framework.class.getClassLoader());
    ReflectionHelpers.setStaticField(
        internals,
        "classHandler",
        new ShadowWrangler(shadows, new AndroidSdkShadowMatcher(API_LEVEL), interceptors));
    ReflectionHelpers.setStaticField(InvokeDynamicSupport.class, "INTERCEPTORS", interceptors);
  }

  /**
   * In apps built before Android 5, the header of a resource package lacks its last field.
   * Robolectric tells that by comparing with the full size, which it computes 128 bytes short, from
   * the size of a chunk header. So that is inflated while the full size is computed.
   */
  private static void acceptOldResourceTables() {
    String types = "org.robolectric.res.android.ResourceTypes$";
    Class<?> chunk = frameworkClass(types + "ResChunk_header");
    int size = ReflectionHelpers.getStaticField(chunk, "SIZEOF");
    ReflectionHelpers.setStaticField(chunk, "SIZEOF", size + 128);
    ReflectionHelpers.getStaticField(frameworkClass(types + "ResTable_package"), "SIZEOF");
    ReflectionHelpers.setStaticField(chunk, "SIZEOF", size);
  }

  private static void applyDefaults() {
    // Frames come only as the sandbox advances the clock, so an endless animation cannot spin.
    ShadowChoreographer.setPaused(true);
    ShadowChoreographer.setFrameDelay(Duration.ofMillis(16));
    ValueAnimator.setDurationScale(0);
    ThreadedRenderer.sRendererEnabled = false;
    // The system's table of which changes apply to which target SDK is not here. The old behavior
    // is the lenient one.
    Compatibility.setBehaviorChangeDelegate(
        new Compatibility.BehaviorChangeDelegate() {
          @Override
          public void onChangeReported(long change) {}

          @Override
          public boolean isChangeEnabled(long change) {
            return false;
          }
        });
    ShadowViewConfiguration.setHasPermanentMenuKey(false);
    // Every sound is a minute of silence.
    ShadowMediaPlayer.setMediaInfoProvider(source -> new ShadowMediaPlayer.MediaInfo(60_000, 0));
    ShadowLog.stream = Boolean.getBoolean("reenact.log") ? System.err : null;
  }
}
