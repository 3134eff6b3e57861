package reenact.sandbox.system;

import android.app.ActivityThread;
import android.app.Application;
import android.app.Instrumentation;
import android.app.LoadedApk;
import android.app.servertransaction.ActivityLifecycleItem;
import android.app.servertransaction.ClientTransaction;
import android.app.servertransaction.ClientTransactionItem;
import android.content.BroadcastReceiver;
import android.content.BroadcastReceiver.PendingResult;
import android.content.ComponentName;
import android.content.ContentProvider;
import android.content.Context;
import android.content.Intent;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.content.pm.ProviderInfo;
import android.content.res.CompatibilityInfo;
import android.content.res.Configuration;
import android.os.Handler;
import android.os.IBinder;
import android.os.Looper;
import android.provider.FontsContract;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowActivityThread;
import org.robolectric.shadows.ShadowApplication;
import org.robolectric.shadows.ShadowContentResolver;
import org.robolectric.shadows.ShadowContextImpl.ContextImplReflector;
import org.robolectric.util.ReflectionHelpers;
import org.robolectric.util.reflector.Reflector;
import reenact.sandbox.app.AppClassLoader;
import reenact.sandbox.app.AppCode;
import reenact.sandbox.app.Failures;
import reenact.sandbox.platform.BackgroundThreads;
import reenact.sandbox.platform.Framework;

/**
 * One process of the app: a class loader, Android's own {@link ActivityThread}, and the threads
 * that the app starts. Processes follow each other in one JVM, and share only files and parcels.
 */
public final class AppProcess {
  private final InstalledApp app;
  private final AppClassLoader loader;
  private final ActivityThread thread = ReflectionHelpers.callConstructor(ActivityThread.class);
  private final Services services;

  AppProcess(InstalledApp app, AppCode code) {
    this.app = app;
    this.loader = new AppClassLoader(code);
    this.services = new Services(app, this);
  }

  public AppClassLoader loader() {
    return loader;
  }

  public Services services() {
    return services;
  }

  public ActivityThread thread() {
    return thread;
  }

  /** Sends a broadcast to the receiver that the manifest declares for it, if there is one. */
  public void broadcastToManifest(Intent intent) {
    ComponentName name = app.receiverFor(intent);
    if (name == null) {
      return;
    }
    Intent copy = new Intent(intent);
    new Handler(Looper.getMainLooper())
        .post(
            () -> {
              BroadcastReceiver receiver =
                  instantiate(BroadcastReceiver.class, name.getClassName());
              receiver.setPendingResult(
                  new PendingResult(0, null, null, 0, false, false, null, 0, 0));
              receiver.onReceive(thread.getApplication(), copy);
            });
  }

  /** Creates a component of the app. */
  <T> T instantiate(Class<T> type, String className) {
    return type.cast(
        ReflectionHelpers.callConstructor(ReflectionHelpers.loadClass(loader, className)));
  }

  /** Creates the application and its content providers, in Android's order. */
  @SuppressWarnings("deprecation") // Android itself still sets up FontsContract.
  void start(Display display) throws Exception {
    Thread.currentThread().setContextClassLoader(loader);
    app.mountSharedStorage();
    Instrumentation instrumentation = attachThread(display);
    Context context = bindPackage();
    SystemSettings.apply(context);
    EmptyProvider.install(context);
    LoadedApk apk = ReflectionHelpers.getField(context, "mPackageInfo");
    Application application = apk.makeApplicationInner(false, null);
    setApplication(application);
    FontsContract.setApplicationContextForResources(application);
    startProviders(application);
    instrumentation.callApplicationOnCreate(application);
  }

  /** Runs lifecycle callbacks, as the system does: {@code items}, then on to {@code target}. */
  void execute(IBinder activity, List<ClientTransactionItem> items, ActivityLifecycleItem target) {
    ClientTransaction transaction = ClientTransaction.obtain(null, activity);
    items.forEach(transaction::addCallback);
    transaction.setLifecycleStateRequest(target);
    thread.executeTransaction(transaction);
  }

  /** Ends the process at once: no callback runs. */
  void kill() {
    loader.kill();
    Framework.reset();
    for (Thread other : BackgroundThreads.all()) {
      if (other != Thread.currentThread() && !Failures.appFrame(other.getStackTrace()).isEmpty()) {
        other.interrupt();
      }
    }
  }

  @SuppressWarnings("deprecation") // Robolectric has no setter for the system context.
  private Instrumentation attachThread(Display display) {
    Instrumentation instrumentation = new Instrumentation();
    ReflectionHelpers.setField(instrumentation, "mThread", thread);
    ReflectionHelpers.setField(thread, "mInstrumentation", instrumentation);
    ReflectionHelpers.setField(
        thread,
        "mProfiler",
        ReflectionHelpers.callConstructor(
            Framework.frameworkClass("android.app.ActivityThread$Profiler")));
    ReflectionHelpers.setField(
        thread, "mCompatibilityInfo", CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO);
    ReflectionHelpers.setStaticField(
        ActivityThread.class, "sMainThreadHandler", new Handler(Looper.getMainLooper()));
    ReflectionHelpers.setStaticField(ActivityThread.class, "sCurrentActivityThread", thread);
    RuntimeEnvironment.setActivityThread(thread);

    Configuration configuration = display.connect();
    Shadow.<ShadowActivityThread>extract(thread).setCompatConfiguration(new Configuration());
    Object controller = ReflectionHelpers.getField(thread, "mConfigurationController");
    ReflectionHelpers.setField(controller, "mConfiguration", new Configuration(configuration));
    RuntimeEnvironment.systemContext = thread.getSystemContext();
    setApplication(standIn(thread.getSystemContext()));
    thread.applyConfigurationToResources(configuration);
    return instrumentation;
  }

  /** Installs the package with all its permissions, and returns a context for it. */
  @SuppressWarnings("deprecation") // Robolectric has no other way to name the app.
  private Context bindPackage() {
    ApplicationInfo info = app.load();
    ShadowActivityThread.setApplicationInfo(info);
    Object binding =
        ReflectionHelpers.callConstructor(
            Framework.frameworkClass("android.app.ActivityThread$AppBindData"));
    ReflectionHelpers.setField(binding, "processName", info.packageName);
    ReflectionHelpers.setField(binding, "appInfo", info);
    ReflectionHelpers.setField(thread, "mBoundApplication", binding);

    LoadedApk apk = thread.getPackageInfo(info, null, Context.CONTEXT_INCLUDE_CODE);
    ReflectionHelpers.setField(binding, "info", apk);
    Context context = Reflector.reflector(ContextImplReflector.class).createAppContext(thread, apk);
    Application early = standIn(context);
    setApplication(early);

    PackageInfo installed = app.register(context.getPackageManager());
    if (installed.requestedPermissions != null) {
      Shadow.<ShadowApplication>extract(early).grantPermissions(installed.requestedPermissions);
    }
    return context;
  }

  private void startProviders(Application application) throws Exception {
    int flags = PackageManager.GET_PROVIDERS | PackageManager.GET_META_DATA;
    ProviderInfo[] providers =
        application.getPackageManager().getPackageInfo(app.info().packageName, flags).providers;
    if (providers == null) {
      return;
    }
    Arrays.sort(providers, Comparator.comparingInt(provider -> -provider.initOrder));
    for (ProviderInfo info : providers) {
      ContentProvider provider = instantiate(ContentProvider.class, info.name);
      for (String authority : info.authority.split(";")) {
        ShadowContentResolver.registerProviderInternal(authority, provider);
      }
      provider.attachInfo(application, info);
    }
  }

  /** Shadows ask for the application before the app's own exists. */
  private static Application standIn(Context context) {
    Application application = new Application();
    Shadow.<ShadowApplication>extract(application).callAttach(context);
    return application;
  }

  @SuppressWarnings("deprecation") // Robolectric has no setter.
  private void setApplication(Application application) {
    RuntimeEnvironment.application = application;
    ReflectionHelpers.setField(thread, "mInitialApplication", application);
  }
}
