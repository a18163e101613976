using System.Collections;
using System.Linq.Expressions;
using System.Reflection;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Preview;

/// <summary>Creates objects whose constructors need services, by passing stubs that do nothing.</summary>
internal sealed class StubFactory(List<string> used)
{
    private const int MaxDepth = 6;
    private int _depth;

    /// <param name="type">A class or a struct.</param>
    /// <param name="given">Returns a parameter's argument, or null to pass a stub.</param>
    public object Construct(Type type, Func<ParameterInfo, object?> given)
    {
        var overloads = type.GetConstructors(BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance)
            .Where(each => !type.IsAbstract && each.GetParameters().All(parameter => parameter.ParameterType != type))
            .Select(each => (Constructor: each, Arguments: each.GetParameters().Select(given).ToArray()));
        var (chosen, arguments) = overloads
            .OrderBy(overload => !overload.Constructor.IsPublic)
            .ThenBy(overload => overload.Arguments.Count(argument => argument is null))
            .ThenByDescending(overload => overload.Arguments.Length)
            .FirstOrDefault();
        if (chosen is null && type.IsValueType)
            return Activator.CreateInstance(type)!;
        if (chosen is null)
        {
            var name = TypeNames.Display(type);
            throw new ProbeException(ErrorCode.InvalidArgument, $"{name} has no constructor to call");
        }
        foreach (var parameter in chosen.GetParameters().Where(parameter => arguments[parameter.Position] is null))
        {
            arguments[parameter.Position] = parameter.HasDefaultValue
                ? parameter.DefaultValue
                : Empty(parameter.ParameterType);
            if (!parameter.HasDefaultValue && !parameter.ParameterType.IsValueType
                && parameter.ParameterType != typeof(string) && _depth == 0)
            {
                used.Add(TypeNames.Display(parameter.ParameterType));
            }
        }

        return chosen.Invoke(BindingFlags.DoNotWrapExceptions, null, arguments, null);
    }

    private object? Empty(Type type)
    {
        if (type == typeof(void) || type == typeof(object) || type.IsByRef || _depth >= MaxDepth)
            return type.IsValueType && type != typeof(void) ? Activator.CreateInstance(type) : null;
        _depth++;
        try
        {
            return type switch
            {
                _ when type == typeof(string) => "",
                _ when type == typeof(Task) => Task.CompletedTask,
                _ when Is(type, typeof(Task<>)) =>
                    typeof(Task).GetMethod(nameof(Task.FromResult))?.MakeGenericMethod(type.GenericTypeArguments)
                        .Invoke(null, [Empty(type.GenericTypeArguments[0])]),
                _ when Is(type, typeof(ValueTask<>)) =>
                    Activator.CreateInstance(type, Empty(typeof(Task<>).MakeGenericType(type.GenericTypeArguments))),
                { IsValueType: true } => Activator.CreateInstance(type),
                { IsArray: true } => Array.CreateInstance(type.GetElementType()!, 0),
                { IsInterface: true } =>
                    EmptyCollection(type) ?? Interceptor.For(type, (method, _) => Empty(method.ReturnType)),
                _ when type.IsSubclassOf(typeof(MulticastDelegate)) => EmptyDelegate(type),
                { IsAbstract: true } => null,
                _ => Construct(type, _ => null),
            };
        }
        finally
        {
            _depth--;
        }
    }

    private static bool Is(Type type, Type generic) => type.IsGenericType && type.GetGenericTypeDefinition() == generic;

    private static object? EmptyCollection(Type contract)
    {
        var concrete = contract.GenericTypeArguments switch
        {
            [] => typeof(ArrayList),
            [var item] => typeof(List<>).MakeGenericType(item),
            [var key, var value] => typeof(Dictionary<,>).MakeGenericType(key, value),
            _ => null,
        };
        return contract.IsAssignableFrom(concrete) ? Activator.CreateInstance(concrete) : null;
    }

    private Delegate EmptyDelegate(Type type)
    {
        var signature = type.GetMethod("Invoke")!;
        Expression result = signature.ReturnType == typeof(void)
            ? Expression.Empty()
            : Expression.Constant(Empty(signature.ReturnType), signature.ReturnType);
        var parameters = signature.GetParameters().Select(parameter => Expression.Parameter(parameter.ParameterType));
        return Expression.Lambda(type, result, parameters).Compile();
    }
}
